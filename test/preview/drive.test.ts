import { Group, Vector2, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { buildCharacter } from '../../src/characters/index.ts';
import { bake } from '../../src/index.ts';
import { degrees } from '../../src/math/scalar.ts';
import { findModel } from '../../src/preview/model.ts';
import { describe as describePage } from '../../src/preview/page/describe.ts';
import { createPreviewClip } from '../../src/preview/preview-clip.ts';
import { Actor } from '../../src/preview/viewer/actor.ts';
import { Drive, isDrivable } from '../../src/preview/viewer/drive.ts';
import { stepsOf } from '../../src/preview/viewer/playback.ts';
import { Playground } from '../../src/preview/viewer/playground.ts';
import { load } from '../runtime/play.ts';
import { motionOf } from '../support/motion.ts';

// Four directions of a walk, a run that only goes forwards, and turns with root motion.
const walks = await bake(await buildCharacter('mannequin'), { gait: ['walk', 'idle', 'turn'], rootMotion: true });
const { bytes } = await bake(walks.bytes, { gait: ['run'], directions: ['forward'] });
const { character, clips } = await motionOf(bytes);
const model = findModel(character, {});
const data = describePage(model, new Map(clips.map((clip, index) => [index, createPreviewClip(model, clip)])));

async function driver() {
  const { scene, animations, nodes } = await load(bytes);
  const loaded = { carrier: new Group().add(scene), animations, nodes };
  const drive = new Drive(
    { data, loaded, actor: new Actor(loaded), footprints: { under: (leg) => [{ leg }] } },
    new Playground(data),
  );
  /** Holds the stick, and returns the last second's travel and the whole turn. */
  const hold = (seconds, right, ahead, more = {}) => {
    let [from, turned] = [new Vector3(), 0];
    for (let frame = 60 * seconds; frame > 0; frame--) {
      if (frame === 60) from = drive.show().focus;
      turned += drive.advance(1 / 60, {
        move: new Vector2(right, ahead).clampLength(0, 1),
        heading: turned,
        turn: 0,
        strafes: true,
        response: 0.3,
        gait: 'walk',
        ...more,
      });
    }
    return {
      travel: drive.show().focus.sub(from),
      turned: degrees(turned),
      clips: drive.playing.map(([name]) => name),
    };
  };
  return { drive, hold, nodes };
}

describe('driving', () => {
  it('goes half way between forward and right on W and D, and leaves prints', async () => {
    const { drive, hold } = await driver();
    const { travel, clips } = hold(2, 1, 1);
    expect(degrees(Math.atan2(-travel.x, travel.z))).toBeCloseTo(45, 0);
    expect(clips).toEqual(expect.arrayContaining(['walk_forward', 'walk_right']));
    expect(drive.show().prints.length).toBeGreaterThan(2);
  });

  it('turns on the spot by clips with root motion', async () => {
    const { travel, turned, clips } = (await driver()).hold(3, 0, 0, { turn: 1 });
    expect([clips, travel.length() < 0.1, turned > 120]).toEqual([['turn_left'], true, true]);
  });

  it('hurries into a gait that only goes forwards by turning into the travel', async () => {
    expect((await driver()).hold(3, 0, -1, { hurries: true }).clips).toEqual(['run_forward']);
  });

  it('leaves the character as it found it', async () => {
    const { drive, hold, nodes } = await driver();
    hold(1, 0, 1);
    drive.leave();
    for (const [joint, { rotation }] of character.skeleton.rest.entries())
      expect(nodes[joint].quaternion.angleTo(rotation)).toBeCloseTo(0);
  });

  it('is offered only where a loop travels', () => {
    expect(isDrivable(data)).toBe(true);
    expect(isDrivable({ clips: data.clips.filter(({ gait }) => gait === 'idle' || gait === 'turn') })).toBe(false);
    expect(isDrivable({ clips: data.clips.map((clip) => ({ ...clip, gait: 'retargeted' })) })).toBe(false);
  });
});

it('makes one step of a contact that crosses the seam', () => {
  const contacts = [
    { leg: 1, start: 0, end: 0.25 },
    { leg: 0, start: 0, end: 0.75 },
    { leg: 1, start: 0.5, end: 1 },
  ];
  expect(stepsOf({ contacts, duration: 1, loop: true }).map(({ leg, start }) => [leg, start])).toEqual([
    [1, -0.5],
    [0, 0],
  ]);
});
