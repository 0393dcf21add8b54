// Its paths are relative, so the site works from any folder of any static host.
export default { base: './', logLevel: 'warn', build: { chunkSizeWarningLimit: 1000 } };
