// Learns the cast of styles in src/styles from recordings, and writes their files.
//
//   npm run fit:styles -- FOLDER
//
// The folder has one BVH for each take, named as below: what it shows, then its subject and number at mocap.cs.cmu.edu.
// They are not part of the project: src/styles/CREDITS.md says where they are from.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildCharacter } from '../../src/characters/index.ts';
import { bake, learn } from '../../src/index.ts';
import { lerp, mean } from '../../src/math/scalar.ts';
import { STYLE_FORMAT, styleText } from '../../src/options/style-file.ts';

/**
 * Actors underplay, so each take is broadened by eye until it reads from afar. `pose` adds degrees to the means of
 * channels, `swing` multiplies their motion, and `feet` adds to both feet. An arm's channel stands for both arms.
 */
const CAST = {
  angry: { take: 'stern_104_28', pose: { chestPitch: 6, headPitch: 6, Elbow: 25, Spread: 6, Curl: 50, Shrug: 8 } },
  catwalk: {
    take: 'sexy-lady_137_38',
    pose: { chestPitch: -3, headPitch: -4, leftSpread: 24, leftSwing: -22, leftElbow: 70, leftTwist: 45 },
    swing: {
      hipsRoll: 1.5,
      hipsYaw: 1.4,
      pelvisLeft: 1.5,
      leftSwing: 0.1,
      leftElbow: 0.1,
      leftSpread: 0.2,
      leftTwist: 0,
    },
  },
  chicken: {
    take: 'chicken_137_08',
    pose: { Spread: 20, Elbow: 75, Twist: 20, Droop: 30, headPitch: -8 },
    swing: { headPitch: 1.5 },
  },
  childish: {
    take: 'childish_142_01',
    pose: { headPitch: -8, Spread: 24, Droop: -25 },
    swing: { Swing: 1.3, chestRoll: 2.5, headRoll: 3 },
  },
  dinosaur: { take: 'dinosaur_137_12', pose: { chestPitch: 16, hipsPitch: 12, Droop: 50 } },
  drunk: {
    take: 'drunk_137_16',
    pose: { chestPitch: -6, chestRoll: 8, headRoll: 18, headPitch: 12, Spread: 12 },
    swing: { chestRoll: 2, headRoll: 2, pelvisLeft: 1.5 },
    feet: { out: 0.12, toeOut: 8 },
    slower: 1.35,
  },
  elderly: { take: 'elderly_142_07', pose: { chestPitch: 8, headPitch: -8, Elbow: 35 } },
  happy: { take: 'elated_142_06', pose: { chestPitch: -8, headPitch: -14 }, swing: { Swing: 1.15, headRoll: 1.5 } },
  hurried: { take: 'rushed_142_14', pose: { chestPitch: 10, hipsPitch: 5, Elbow: 40 }, slower: 1.1 },
  hurt: { take: 'hurt-stomach_105_26', pose: { chestPitch: 18, hipsPitch: 6, headPitch: 12, chestRoll: 6 } },
  proud: { take: 'lavish_142_10', pose: { chestPitch: -3, headPitch: -16 } },
  sad: { take: 'sad_142_15', pose: { chestPitch: -2, headPitch: 26, Reach: 10, Shrug: -5 }, swing: { Swing: 0.5 } },
  scared: { take: 'scared_142_16', share: 0.55, pose: { Shrug: 14, Swing: 12, Elbow: 50, Spread: -14 }, slower: 1.15 },
  swagger: {
    take: 'strong-man_137_42',
    pose: { Spread: 20, Elbow: 22, Twist: 25, Curl: 45 },
    swing: { chestYaw: 1.4, chestRoll: 1.5 },
    feet: { out: 0.07, toeOut: 8 },
    slower: 0.85,
  },
  tired: {
    take: 'depressed_142_05',
    pose: { chestPitch: 24, hipsPitch: 8, headPitch: 18, Swing: 6, Elbow: -10 },
    swing: { chestRoll: 2, chestYaw: 1.5, Swing: 1.5 },
  },
  waddle: {
    take: 'duck-footed_132_14',
    swing: { chestRoll: 2, pelvisLeft: 1.3 },
    pose: { Spread: 8, Flex: -45 },
    feet: { out: -0.09 },
  },
};

/** Each actor's own plain walk, by subject. One who recorded none is set against the mean of these. */
const PLAIN_WALKS = { 105: 'normal_105_29', 136: 'normal_136_20', 137: 'normal_137_29', 142: 'relaxed_142_13' };

/** The skeleton's zero is not calibrated for these, so their means count only against the actor's plain walk. */
const UNCALIBRATED = /^(hips|chest|head)|Spread$/;
/** The recordings have no collarbones, wrists or fingers to trust, so ours are kept. */
const UNRECORDED = /(Reach|Shrug|Droop|Pronation|Flex|Curl)$/;

const walkIn = async (bytes) => (await learn(bytes)).style.learned[0];
const recorded = (take) => walkIn(readFileSync(join(process.argv[2], `${take}.bvh`)));
const rounded = (value, places) => Number(value.toFixed(places)) + 0;

const ours = await walkIn((await bake(await buildCharacter('mannequin'), { directions: 'forward' })).bytes);
const plainWalks = new Map();
for (const [subject, take] of Object.entries(PLAIN_WALKS)) plainWalks.set(subject, await recorded(take));

/** Our plain walk, changed by what sets a take apart from its actor's. */
function calibrated(walk, plains) {
  const against = (read) => read(walk) - mean(plains.map(read)) + read(ours);
  const flatPitch = ({ pitch }) => pitch[3];
  const feet = walk.feet.map((foot, i) => {
    const tilt = mean(plains.map((plain) => flatPitch(plain.feet[i]))) - flatPitch(ours.feet[i]);
    const places = ['ahead', 'out', 'toeOut', 'hipHeight'].map((key) => [
      key,
      rounded(
        against((gait) => gait.feet[i][key]),
        3,
      ),
    ]);
    return { ...foot, ...Object.fromEntries(places), pitch: foot.pitch.map((angle) => rounded(angle - tilt, 1)) };
  });
  const body = Object.entries({ ...ours.body, ...walk.body }).map(([channel, [own, ...swing]]) => {
    if (UNRECORDED.test(channel)) return [channel, ours.body[channel] ?? [0]];
    return [channel, [UNCALIBRATED.test(channel) ? against((gait) => gait.body[channel][0]) : own, ...swing]];
  });
  return { ...walk, feet, body: Object.fromEntries(body) };
}

/** @param share How much of the take's crouch is kept. `slower` is a factor on its cycle. */
function broadened(walk, { pose = {}, swing = {}, feet = {}, share = 1, slower = 1 }) {
  const body = Object.entries(walk.body).map(([channel, [middle, ...weights]]) => {
    const given = (table) => table[channel] ?? table[channel.replace(/^(left|right)/, '')];
    const kept = channel.endsWith('Pitch') ? lerp(ours.body[channel][0], middle, share) : middle;
    const curve = [kept + (given(pose) ?? 0), ...weights.map((weight) => weight * (given(swing) ?? 1))];
    return [channel, curve.map((weight) => rounded(weight, 1))];
  });
  return {
    ...walk,
    cycle: rounded(slower * walk.cycle, 3),
    feet: walk.feet.map((foot, i) => ({
      ...foot,
      ...Object.fromEntries(Object.entries(feet).map(([key, more]) => [key, rounded(foot[key] + more, 3)])),
      ahead: rounded(lerp(ours.feet[i].ahead, foot.ahead, share), 3),
      hipHeight: rounded(lerp(ours.feet[i].hipHeight, foot.hipHeight, share), 3),
      knee: foot.knee.map((angle, k) => rounded(lerp(ours.feet[i].knee[k], angle, share), 1)),
    })),
    body: Object.fromEntries(body),
  };
}

for (const [name, { take, ...changes }] of Object.entries(CAST)) {
  const own = plainWalks.get(take.split('_')[1]);
  const walk = broadened(calibrated(await recorded(take), own ? [own] : [...plainWalks.values()]), changes);
  writeFileSync(`src/styles/${name}.json`, styleText({ format: STYLE_FORMAT, learned: [walk] }));
}
