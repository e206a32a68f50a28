import { type AnimationClip, type Object3D, Vector3 } from 'three';
import type { Ground } from '../core/ground.ts';
import { radians } from '../math/scalar.ts';
import { GaitbakeError } from '../support/error.ts';
import type { PlayedAction, PlayOptions } from './action.ts';
import { Animator } from './animator.ts';
import { ArcBlend } from './arc.ts';
import { type BoundCharacter, bindCharacter } from './character.ts';
import type { FollowInput, LocomotionInput, LocomotionOptions, PlayingClip, SharedInput } from './input.ts';
import { Placement } from './placement.ts';
import type { Gait, Repertoire } from './repertoire.ts';

/** Seconds: a longer frame is taken in several steps, time beyond the second is dropped, and a frame under the third is none. */
const LONGEST_STEP = 1 / 30;
const LONGEST_FRAME = 0.5;
const SHORTEST_FRAME = 1e-6;
/** A person's seconds for which physics must have a body in the air before it falls. A capsule skips down stairs. */
const GRACE = 0.12;
/** A flier that is told to walk comes down at this share of its speed. */
const DESCENT = 0.4;

const NO_INPUT: LocomotionInput = {};
const STEP = new Vector3();
const ARC = new ArcBlend();

/**
 * Moves a character as it is told, or follows where physics has put it, and plays its baked clips to match, with the
 * feet planted.
 *
 * @example
 * const hero = new Locomotion(await new GLTFLoader().loadAsync('hero.glb'));
 * scene.add(hero.object);
 * renderer.setAnimationLoop(() => hero.update(1 / 60, { velocity: { x: 0, y: 0, z: hero.speeds.walk } }));
 */
export class Locomotion {
  /** The loaded scene. Its position and its turn about Y are updated, and the game may change them too. */
  readonly object: Object3D;
  /** The units per second at which it travelled in the last update. */
  readonly velocity = new Vector3();
  ground?: Ground;
  readonly #character: BoundCharacter;
  readonly #animator: Animator;
  readonly #placement: Placement;
  #speeds?: { scale: number; repertoire: Repertoire; byName: Record<string, number> };
  #secondsInAir = 0;

  /** @param gltf What `GLTFLoader` gives. Leave out of `animations` any clip that is not to be used. */
  constructor(
    { scene, animations }: { scene: Object3D; animations: readonly AnimationClip[] },
    { ground, response, turnRate, clipData }: LocomotionOptions = {},
  ) {
    this.object = scene;
    this.ground = ground;
    this.#character = bindCharacter(scene, animations, clipData);
    this.#animator = new Animator(this.#character);
    this.#placement = new Placement(scene, this.#character.anatomy, this.#animator);
    if (response !== undefined) this.response = response;
    if (turnRate !== undefined && !(turnRate >= 0))
      throw new GaitbakeError(`the turnRate cannot be ${turnRate}`, 'Give degrees a second, from 0 up.');
    if (turnRate !== undefined) this.#animator.turnRate = radians(turnRate);
    this.#animator.frame.seconds = LONGEST_STEP;
    this.#animator.move();
    this.#animator.pose();
  }

  /** The seconds that it takes to reach 90% of a new velocity. */
  get response(): number {
    return this.#animator.response ?? this.#animator.ownResponse;
  }

  set response(seconds: number) {
    if (!(seconds > 0 && seconds < Infinity))
      throw new GaitbakeError(`the response cannot be ${seconds}`, 'Give a number of seconds above 0.');
    this.#animator.response = seconds;
  }

  /** Each gait's own speed at the object's scale, by name, from the slowest to the fastest. */
  get speeds(): Readonly<Record<string, number>> {
    const { repertoire } = this.#animator.intent;
    const scale = this.object.scale.y;
    // Games read this in every frame.
    if (this.#speeds?.scale !== scale || this.#speeds.repertoire !== repertoire) {
      const byName: Record<string, number> = {};
      for (const { name, speed } of repertoire.gaits.values()) byName[name] = speed * scale;
      this.#speeds = { scale, repertoire, byName };
    }
    return this.#speeds.byName;
  }

  /** The names of the variants that were baked. */
  get variants(): string[] {
    return [...this.#character.repertoires.keys()].filter((name) => name !== undefined);
  }

  /** A gait's own speed towards a direction, in degrees clockwise from the facing. Side steps are slower than forward ones. */
  speedAt(gait: string, direction: number): number {
    ARC.bearing = -radians(direction);
    ARC.choose(this.#gaitNamed(gait));
    return ARC.speed * this.object.scale.y;
  }

  /** The clips in the present pose: those that move the character, whose weights add up to 1, and then any from `play`. */
  get playing(): PlayingClip[] {
    const { playhead, actions } = this.#animator;
    const layers = playhead.blend.layers.slice(0, playhead.blend.count);
    return [
      ...layers.map(({ clip, time, weight }) => ({ name: clip.name, time, weight })),
      ...actions.playing.map(({ name, time, weight }) => ({ name, time, weight })),
    ];
  }

  /** Plays any clip, by its name in the file or itself: on the part of the body in `mask`, or else in the stead of all. */
  play(clip: string | AnimationClip, options: PlayOptions = {}): PlayedAction {
    return this.#animator.actions.play(clip, options);
  }

  #gaitNamed(name: string): Gait {
    const gait = this.#animator.intent.repertoire.gaits.get(name);
    if (gait) return gait;
    throw new GaitbakeError(
      `there is no gait "${name}"`,
      `Bake it, or give one of: ${Object.keys(this.speeds).join(', ')}.`,
    );
  }

  /** Takes in what `update` and `follow` share. */
  #begin({ variant, gait, facing, airborne = false }: SharedInput): void {
    const { intent, terrain } = this.#animator;
    const repertoire = this.#character.repertoires.get(variant || undefined);
    if (!repertoire) {
      const others = this.variants.length ? `, or give one of: ${this.variants.join(', ')}` : '';
      throw new GaitbakeError(`there is no variant "${variant}"`, `Bake it with --variant${others}.`);
    }
    intent.repertoire = repertoire;
    intent.gait = gait === undefined ? undefined : this.#gaitNamed(gait);
    intent.airborne = airborne;
    terrain.ground = this.ground;
    this.#placement.begin();
    this.#placement.toModel(facing, intent.facing);
  }

  /** Sets the length of a step, and returns how many the frame takes. */
  #divide(seconds: number): number {
    if (!(seconds >= SHORTEST_FRAME)) return 0;
    const frame = Math.min(seconds, LONGEST_FRAME);
    const steps = Math.ceil(frame / LONGEST_STEP - 1e-6) || 1;
    this.#animator.frame.seconds = frame / steps;
    return steps;
  }

  /** Moves and poses the character for a frame that lasted `seconds`. */
  update(seconds: number, input: LocomotionInput = NO_INPUT): void {
    const animator = this.#animator;
    const { intent, playhead } = animator;
    for (let steps = this.#divide(seconds); steps > 0; steps--) {
      this.#begin(input);
      this.#placement.toModel(input.velocity, intent.velocity);
      intent.jump = input.jump === true;
      intent.follows = false;
      const { owner, medium } = playhead.state;
      const flies = (intent.gait ?? intent.repertoire.usual[0])?.medium === 'air';
      if (medium === 'air' && !flies && this.#placement.isAloft) {
        intent.gait = intent.repertoire.gaits.get('fly') ?? owner;
        intent.velocity.y = -DESCENT * (intent.gait?.speed ?? 0);
      }
      animator.move();
      this.#placement.advance(this.velocity);
      animator.pose();
    }
  }

  /** Puts the character where the game's physics has it after a frame of `seconds`, and poses it for having got there. */
  follow(seconds: number, input: FollowInput): void {
    const animator = this.#animator;
    const placement = this.#placement;
    const { intent, mover, frame } = animator;
    const { size, tempo } = this.#character.anatomy;
    let steps = this.#divide(seconds);
    placement.aim(input, steps ? seconds : 0, this.ground !== undefined);
    for (; steps > 0; steps--) {
      this.#begin(input);
      mover.observe(placement.share(steps, STEP), input.airborne === true, frame);
      this.#secondsInAir = input.airborne ? this.#secondsInAir + frame.seconds : 0;
      const leaps = STEP.y * tempo > size * frame.seconds;
      if (input.airborne && leaps) this.#secondsInAir += GRACE * tempo;
      intent.airborne = this.#secondsInAir >= GRACE * tempo;
      intent.velocity.copy(mover.goal);
      intent.jump = false;
      intent.follows = true;
      animator.move();
      placement.advance(this.velocity);
      animator.pose();
    }
  }
}
