import js from "@eslint/js";

const globals = { console: "readonly", process: "readonly" };
export default [{ ignores: [".venv"] }, js.configs.recommended, { languageOptions: { globals } }];
