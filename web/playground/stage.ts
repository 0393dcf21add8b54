// The renderer, the sky and the sun around a forest.

import type { World } from 'sward';
import { Forest } from 'sward/three';
import {
  BackSide,
  BufferAttribute,
  Color,
  DirectionalLight,
  FogExp2,
  HemisphereLight,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  PerspectiveCamera,
  Scene,
  SphereGeometry,
  Vector3,
  WebGLRenderer,
} from 'three';

import type { Quality } from './quality.js';

const [HAZE, ZENITH] = [new Color(0xc3d3dc), new Color(0x4d86c8)];
/** Shadows reach this many meters to each side of a point ahead of the camera. */
const SHADOW_REACH = 80;
const SHADOW_PIXELS = 2048;

function makeSky(): Mesh {
  const dome = new SphereGeometry(9000, 24, 32);
  const points = dome.getAttribute('position');
  const colors = new BufferAttribute(new Float32Array(3 * points.count), 3);
  for (let index = 0; index < points.count; index++) {
    const { r, g, b } = HAZE.clone().lerp(ZENITH, Math.max(points.getY(index) / 9000, 0) ** 0.5);
    colors.setXYZ(index, r, g, b);
  }
  const material = new MeshBasicMaterial({ vertexColors: true, side: BackSide, fog: false });
  return Object.assign(new Mesh(dome.setAttribute('color', colors), material), { renderOrder: 1 });
}

export class Stage {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(55, 1, 0.3, 10000);
  readonly renderer: WebGLRenderer;
  forest: Forest | undefined;
  readonly #sun = new DirectionalLight(0xfff0d8, 3.6);
  readonly #toSun = new Vector3();
  readonly #sky = makeSky();
  readonly #fog = new FogExp2(HAZE);

  constructor(readonly canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.shadowMap.enabled = true;
    const { shadow } = this.#sun;
    shadow.mapSize.setScalar(SHADOW_PIXELS);
    shadow.normalBias = 0.15;
    Object.assign(shadow.camera, {
      left: -SHADOW_REACH,
      right: SHADOW_REACH,
      bottom: -SHADOW_REACH,
      top: SHADOW_REACH,
      far: 600,
    });
    this.scene.add(this.#sky, this.#sun, this.#sun.target, new HemisphereLight(0xcfe2ff, 0x8a9466, 2.1));
    this.scene.fog = this.#fog;
  }

  /** The forest that is there stays until the new one is ready. */
  async show(world: World, onProgress: (share: number) => void): Promise<void> {
    const backdrop = world.view.backdrop ?? true;
    const forest = await Forest.create(world, this.renderer, { terrain: true, backdrop, colliderRange: 6, onProgress });
    this.forest?.dispose();
    this.scene.add((this.forest = forest));
    this.light(world);
  }

  light({ view: { sun: [around, above] = [130, 35], visibility = 6000 } }: World): void {
    this.#toSun.setFromSphericalCoords(1, MathUtils.degToRad(90 - above), MathUtils.degToRad(around));
    this.#fog.density = 2 / visibility;
  }

  /** Fits the picture to the canvas. */
  apply({ pixelRatio, range, lodBias, hasShadows }: Quality): void {
    const { canvas, camera, forest } = this;
    const ratio = Math.min(devicePixelRatio, pixelRatio);
    const [width = 1, height = 1] = [canvas.clientWidth, canvas.clientHeight].map(
      (side) => Math.ceil(side * ratio) || 1,
    );
    if (canvas.width !== width || canvas.height !== height) {
      this.renderer.setSize(width, height, false);
      camera.aspect = width / height;
      camera.updateProjectionMatrix();
    }
    this.#sun.castShadow = hasShadows;
    if (forest && forest.range !== range) forest.range = range;
    if (forest) forest.lodBias = lodBias;
  }

  render(): void {
    const [sun, { camera }] = [this.#sun, this];
    const texel = (2 * SHADOW_REACH) / SHADOW_PIXELS;
    const { quaternion } = sun.shadow.camera;
    // It moves by whole texels, so that the shadows' edges do not crawl.
    const ahead = camera
      .getWorldDirection(sun.target.position)
      .multiplyScalar(0.7 * SHADOW_REACH)
      .add(camera.position);
    ahead
      .applyQuaternion(quaternion.clone().invert())
      .divideScalar(texel)
      .round()
      .multiplyScalar(texel)
      .applyQuaternion(quaternion);
    sun.position.copy(ahead).addScaledVector(this.#toSun, 300);
    this.#sky.position.copy(camera.position);
    this.renderer.render(this.scene, camera);
  }
}
