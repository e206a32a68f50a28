// The viewer of an HTML preview. It runs in the browser; the build bundles it into dist/viewer.
import { memoize } from '../../support/memoize.ts';
import type { PageData } from '../page/data.ts';
import { clipsMode } from './clips-mode.ts';
import { byId, isPressed, press, pressOnly } from './dom.ts';
import { isDrivable } from './drive.ts';
import { driveMode } from './drive-mode.ts';
import { connectKeys } from './keys.ts';
import { loadCharacter } from './load.ts';
import type { Mode } from './mode.ts';
import { Stage } from './stage.ts';
import { Studio } from './studio.ts';
import { Transport } from './transport.ts';
import { tuneMode } from './tune-mode.ts';

/** Seconds. A tab that was hidden does not make up for lost time. */
const LONGEST_FRAME = 0.25;

/** A paused page draws nothing until something changes. */
let isStale = true;
const invalidate = (): void => {
  isStale = true;
};

function openStudio(): Studio {
  try {
    return new Studio(byId('canvas'), invalidate);
  } catch (cause) {
    const remedy = 'Turn on its graphics acceleration, try another, or have gaitbake preview write a .png or a .gif.';
    throw new Error(`This browser has no WebGL 2 to draw with. ${remedy}`, { cause });
  }
}

async function start(files: readonly PageData[]): Promise<void> {
  for (const event of ['click', 'input']) addEventListener(event, invalidate);
  const studio = openStudio();
  const stageOf = async (data: PageData): Promise<Stage> => {
    const loaded = await loadCharacter(data, studio.renderer).catch(({ message }: Error) => {
      throw new Error(`${data.title} cannot be shown: ${message}`);
    });
    return new Stage(data, loaded, studio.environment);
  };
  const stages = await Promise.all(files.map(stageOf));
  const [first] = stages;
  const twins = new Map<PageData, Promise<Stage>>();
  const twin = (): Promise<Stage> => memoize(twins, first.data, () => stageOf(first.data));
  const transport = new Transport();

  // Each mode is made when it is first chosen.
  const makers = new Map<HTMLElement, () => Mode>([
    [byId('mode-clips'), () => clipsMode(stages, transport)],
    [byId('mode-tune'), () => tuneMode(first, twin, transport, invalidate)],
    [byId('mode-drive'), () => driveMode(first, studio)],
  ]);
  const modes = new Map<HTMLElement, Mode>();
  let mode: Mode | undefined;
  const home = (): void => studio.lookFrom(mode?.bearing ?? 0, undefined, mode?.distance);
  for (const [button, make] of makers) {
    button.onclick = () => {
      pressOnly([...makers.keys()], button);
      document.body.dataset.mode = button.id.replace('mode-', '');
      mode?.leave?.();
      mode = memoize(modes, button, make);
      mode.enter();
      home();
    };
  }
  const disable = (id: string, title: string): unknown => Object.assign(byId(id), { disabled: true, title });
  if (!byId('kit')) disable('mode-tune', 'Needs a character that gaitbake can bake');
  if (!isDrivable(first.data)) disable('mode-drive', 'Needs baked loops on level ground');
  byId('mode-clips').click();
  connectKeys(studio, home);

  const [footprints, skeleton] = [byId('show-footprints'), byId('show-skeleton')];
  for (const button of [footprints, skeleton]) button.onclick = () => press(button, !isPressed(button));
  press(skeleton, !first.data.hasMesh);

  let last: number | undefined;
  let shown: readonly Stage[] = [];
  studio.renderer.setAnimationLoop((now) => {
    const seconds = Math.min((now - (last ?? now)) / 1000, LONGEST_FRAME);
    last = now;
    if (!isStale || !mode) return;
    if (shown !== mode.stages) studio.show(mode.stages);
    shown = mode.stages;
    for (const stage of shown) {
      stage.footprints.visible = isPressed(footprints);
      stage.bones.visible = isPressed(skeleton) || (stage !== first && !stage.data.hasMesh);
    }
    isStale = mode.advance(seconds);
    studio.draw();
    document.body.dataset.state = 'ready';
  });
}

const files: PageData[] = JSON.parse(byId('data').textContent);
const title = files.length > 1 ? `${files[0].title} and ${files.length - 1} more` : files[0].title;
document.title = `${title} · gaitbake`;
byId('title').textContent = title;
start(files).then(
  () => byId('status').replaceChildren(),
  ({ message }: Error) => {
    document.body.dataset.state = 'failed';
    byId('status').textContent = message;
  },
);
