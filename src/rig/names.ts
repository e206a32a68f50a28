import { wordsOf } from '../support/text.ts';

/** What a joint's name suggests. Names are believed only where geometry agrees: many are absent, swapped or shifted. */
export type Hint = keyof typeof WORDS;

const THIGH = 'thigh upleg upperleg femur oberschenkel cuisse muslo coxa';
const KNEE = 'knee calf shin lowerleg lowleg tibia unterschenkel knie genou rodilla joelho';
const ANKLE = 'foot feet ankle fuss pied tobillo';
const TOE = 'toe toes paw hoof';
const UPPER_ARM = 'upperarm uparm humerus bicep oberarm';
const ELBOW = 'forearm lowerarm lowarm elbow unterarm antebrazo';
const HAND = 'hand wrist palm mano';

const WORDS = {
  left: 'l left lf lft',
  right: 'r right rt rgt',
  front: 'front foreleg',
  hind: 'back hind rear',
  leg: `leg legs foreleg hock bein jambe patte pierna pata perna gamba noga ${THIGH} ${KNEE} ${ANKLE} ${TOE}`,
  thigh: THIGH,
  knee: KNEE,
  ankle: ANKLE,
  foot: `${ANKLE} ${TOE}`,
  arm: `arm bras brazo braccio ${UPPER_ARM} ${ELBOW} ${HAND}`,
  collarbone: 'clavicle collar collarbone scapula',
  shoulder: 'shoulder',
  upperArm: UPPER_ARM,
  elbow: ELBOW,
  hand: HAND,
  finger: 'finger fingers thumb index pinky pinkie',
  thumb: 'thumb',
  claw: 'claw claws',
  wing: 'wing wings',
  spine: 'spine hips pelvis torso chest body thorax neck',
  neck: 'neck hals cou cuello',
  head: 'head skull kopf cabeza',
  face: 'eye eyes jaw mouth nose snout beak tongue teeth fang',
  tail: 'tail sting stinger',
  root: 'root',
  deforming: 'def',
  /** The far end of a bone, or a control, rather than the bone. */
  marker: 'end headtop tip leaf nub ik target pole ctrl control',
  /** What covers a joint, and does not bend the limb. */
  cover: 'kneecap kneepad patella cap pad guard armor armour',
  /** What a vehicle stands on. */
  wheel: 'wheel wheels tire tires tyre tyres track tracks tread treads axle sprocket',
  /** What hangs from a body and is no limb. */
  trimming:
    'hair ponytail braid skirt dress cape cloak coat robe cloth scarf ribbon sleeve fin flipper ear antenna horn ' +
    'whisker palp pedipalp pincer mandible breast bust weapon sword shield staff feather beard rope',
};

const HINT_OF_WORD = new Map<string, Hint[]>();
for (const [hint, words] of Object.entries(WORDS)) {
  for (const word of words.split(' ')) HINT_OF_WORD.set(word, [...(HINT_OF_WORD.get(word) ?? []), hint as Hint]);
}

/** A word in more than this share of the names is the character's, or its armature's, and says nothing of a joint. */
const SHARED = 0.9;
/** Words that are often run together with a part's name, as in `leftleg`. */
const PLACE = /^(left|right|front|back|hind|rear|middle|mid)(?=.)|(?<=.)(left|right)$/;

/** With `leftleg` taken apart, and `Fore Arm` also put together. */
function termsOf(name: string): Set<string> {
  const terms = new Set<string>();
  let before = '';
  const add = (word: string): void => {
    terms.add(word);
    if (HINT_OF_WORD.has(before + word)) terms.add(before + word);
    before = word;
  };
  for (const word of wordsOf(name)) {
    const place = HINT_OF_WORD.has(word) ? undefined : PLACE.exec(word)?.[0];
    if (place) add(place);
    add(place ? word.replace(PLACE, '') : word);
  }
  return terms;
}

/** Reads `mixamorig:LeftUpLeg`, `DEF-thigh.L.001` and `Bip01 L Thigh` alike, word by word. */
export function hintsOf(names: readonly string[]): Set<Hint>[] {
  const terms = names.map(termsOf);
  const uses = new Map<string, number>();
  for (const own of terms) for (const term of own) uses.set(term, (uses.get(term) ?? 0) + 1);
  // A tank's bones are nearly all track links, and a hand's are nearly all fingers.
  const hasLegs = [...uses.keys()].some((term) => HINT_OF_WORD.get(term)?.includes('leg'));
  const isAlwaysMeant = (hint: Hint): boolean => !hasLegs && (hint === 'wheel' || hint === 'finger');
  const meanings = new Map<string, Hint[]>();
  for (const [term, count] of uses) {
    const hints = HINT_OF_WORD.get(term) ?? [];
    meanings.set(term, count <= SHARED * names.length ? hints : hints.filter(isAlwaysMeant));
  }
  return terms.map((own) => {
    const hints = new Set<Hint>();
    for (const term of own) for (const hint of meanings.get(term) ?? []) hints.add(hint);
    return hints;
  });
}
