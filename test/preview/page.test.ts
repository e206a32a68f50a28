import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decode } from 'fast-png';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { bake } from '../../src/bake/library/bake.ts';
import { readGround } from '../../src/bake/read-ground.ts';
import { buildCharacter } from '../../src/characters/index.ts';
import { STYLE_FORMAT } from '../../src/options/style-file.ts';
import { describeInBrowser, launchBrowser, takeClock } from '../support/browser.ts';
import { gaitbake } from '../support/cli.ts';
import { rampJson } from '../support/ground.ts';
import { describeShared, sharedRig } from '../support/shared.ts';
import { pixelsWhere, unlikeness } from './scenes.ts';

const HOSTILE = '</script><!--<img src=x onerror="window.ran=1"> $& <b>';
/** Enough clips for a filter, under names that differ only at their ends. */
const LONG = 'A_very_long_name_as_libraries_of_animation_have_them_';
const SIDELINES = Object.fromEntries([1, 2, 3, 4, 5].map((take) => [`${LONG}${take}`, { gait: 'walk', slope: take }]));
const RAMP = rampJson(10, 2);

describeInBrowser('the page', () => {
  const folder = mkdtempSync(join(tmpdir(), 'gaitbake-'));
  const trouble: string[] = [];
  let browser: Browser;
  let page: Page;

  async function open(...args: string[]) {
    const output = join(folder, 'page.html');
    expect(gaitbake(['preview', ...args, '-o', output], { cwd: folder })).toMatchObject({
      status: 0,
      stderr: '',
    });
    await page.goto(pathToFileURL(output).href);
    await run(0.05);
    while ((await page.getAttribute('body', 'data-state')) === 'loading') await run(0.05);
    expect(await page.textContent('#status')).toBe('');
  }

  /** Draws `frames` frames, `seconds` apart. */
  const run = (seconds = 0, frames = 1) =>
    page.evaluate(([step, count]) => window.runFrames(step, count), [seconds, frames]);
  const click = (selector: string) => page.dispatchEvent(selector, 'click');
  const text = (selector: string) => page.textContent(selector);
  async function picture() {
    await click('body');
    const uri = await page.evaluate(() => window.runFrames(0, 1) ?? document.querySelector('canvas')!.toDataURL());
    return decode(Buffer.from(uri.split(',')[1], 'base64'));
  }
  const count = (canvas, test) => pixelsWhere(canvas, test).length;

  beforeAll(async () => {
    const terrain = await readGround(Buffer.from(RAMP));
    const clips = {
      '{name}': { gait: ['walk', 'idle'], duration: 1 },
      ...SIDELINES,
      [HOSTILE]: { terrain, cycles: 2 },
    };
    writeFileSync(join(folder, '<i>hero.glb'), (await bake(await buildCharacter('mannequin'), { clips })).bytes);
    writeFileSync(join(folder, 'ramp.json'), RAMP);
    browser = await launchBrowser();
    page = await browser.newPage({ viewport: { width: 320, height: 440 }, offline: true });
    page.setDefaultTimeout(100_000);
    page.on('dialog', (dialog) => dialog.accept());
    page.on('pageerror', ({ message }) => trouble.push(message));
    page.on('console', (message) => message.type() === 'error' && trouble.push(message.text()));
    page.on('request', (request) => /^(data|blob):|page\.html$/.test(request.url()) || trouble.push(request.url()));
    await takeClock(page);
    await open('<i>hero.glb', '--terrain', 'ramp.json');
  });

  afterAll(async () => {
    await browser?.close();
    rmSync(folder, { recursive: true });
    expect(trouble).toEqual([]);
  });

  it('lists the clips, with every name as text', async () => {
    expect(await page.locator('nav button span').allTextContents()).toEqual(
      expect.arrayContaining(['walk_forward', 'idle', HOSTILE]),
    );
    expect(await text('h1')).toBe('<i>hero.glb');
    expect(await page.evaluate(() => [window.ran, document.querySelectorAll('img, b, h1 i').length])).toEqual([
      undefined,
      0,
    ]);
  });

  it('scrubs, pauses, and plays at the chosen speed', async () => {
    await page.fill('#scrub', '0.1');
    await run(0.2);
    expect(await text('#time')).toBe('0.10 / 1.00 s');
    const before = await picture();
    await page.locator('#speed').evaluate((select) => Object.assign(select, { value: '0.5' }).value);
    await click('#play');
    await run(0.2, 2);
    await click('#play');
    await run(0.2);
    expect(await text('#time')).toBe('0.30 / 1.00 s');
    expect(unlikeness(before, await picture())).toBeGreaterThan(0.01);
  });

  it('steps by frames, round the seam', async () => {
    await page.fill('#scrub', '0');
    const timeAfter = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
      await run(0.2);
      return text('#time');
    };
    expect([await timeAfter(','), await timeAfter('.', '.', '.', '.')]).toEqual(['0.97 / 1.00 s', '0.10 / 1.00 s']);
  });

  it('has a scrubber as wide as a phone allows, and Play within three tabs', async () => {
    expect((await page.locator('#scrub').boundingBox())!.width).toBeGreaterThan(220);
    const stops = await page.locator('button, input, select').evaluateAll((all) => all.map(({ id }) => id));
    expect(stops.indexOf('play')).toBeLessThan(3);
  });

  it('pauses on Space after a click on a clip or a button', async () => {
    for (const target of ['nav button:has-text("walk_left")', '#step-on']) {
      const element = page.locator(target);
      await element.evaluate((button) => button.scrollIntoView());
      const { x, y } = (await element.boundingBox())!;
      await page.mouse.click(x + 10, y + 10);
      if ((await page.getAttribute('#play', 'aria-pressed')) === 'false') await click('#play');
      await run(0.2);
      const playing = await text('#time');
      await page.keyboard.press('Space');
      await run(0.2);
      expect([await page.getAttribute('#play', 'aria-pressed'), await text('#time')]).toEqual(['false', playing]);
    }
  });

  it('takes keys after the speed menu has been used', async () => {
    await page.focus('#speed');
    await page.locator('#speed').evaluate((select) => select.dispatchEvent(new Event('change', { bubbles: true })));
    for (const pressed of ['true', 'false']) {
      await page.keyboard.press('Space');
      expect(await page.getAttribute('#play', 'aria-pressed')).toBe(pressed);
    }
    await page.locator('#speed').blur();
  });

  it('filters a long list, and cuts no name', async () => {
    await page.fill('#filter', 'LIBRARIES _4');
    const left = page.locator('nav button:visible span');
    expect(await left.allTextContents()).toEqual([`${LONG}4`]);
    expect(await left.evaluate((span) => span.scrollWidth <= span.clientWidth)).toBe(true);
    await page.keyboard.press('Enter');
    expect(await text('.caption strong')).toBe(`${LONG}4`);
    await page.fill('#filter', 'zebra');
    expect(await text('#no-match')).toBe('No clip matches “zebra”.');
    await page.fill('#filter', '');
    await page.locator('#filter').blur();
    await click('nav button');
    await page.fill('#scrub', '0.3');
    await page.locator('#scrub').blur();
  });

  it("draws the character's own colours, and footprints and bones when asked", async () => {
    const isRightLeg = (red, _, blue) => blue > red + 80;
    const shown = await picture();
    await click('#show-footprints');
    const bare = await picture();
    await click('#show-skeleton');
    expect(count(bare, (red, green, blue) => red > green + 60 && green > blue)).toBeGreaterThan(300);
    expect(count(bare, isRightLeg)).toBe(0);
    expect(count(shown, isRightLeg)).toBeGreaterThan(20);
    expect(count(await picture(), isRightLeg)).toBeGreaterThan(20);
  });

  it('charts when each foot is down', async () => {
    expect(await page.locator('.lane span').allTextContents()).toEqual(['left', 'right']);
    const { left, width } = await page
      .locator('.lane i')
      .first()
      .evaluate(({ style }) => ({ left: style.left, width: style.width }));
    expect(left).toBe('0%');
    expect(Number.parseFloat(width)).toBeGreaterThan(55);
    expect(Number.parseFloat(width)).toBeLessThan(75);
  });

  it('orbits', async () => {
    const before = await picture();
    await page.mouse.move(100, 80);
    await page.mouse.down();
    await page.mouse.move(170, 80);
    await page.mouse.up();
    expect(unlikeness(before, await picture())).toBeGreaterThan(0.02);
  });

  it('moves the camera by keys, and brings it back', async () => {
    const after = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
      return picture();
    };
    const home = await after('0');
    for (const key of ['ArrowLeft', '+', '7']) expect(unlikeness(home, await after('0', key))).toBeGreaterThan(0.02);
    expect(unlikeness(home, await after('0'))).toBe(0);
  });

  it('shows the terrain under the clip that was baked on it, and only there', async () => {
    const turf = async () => count(await picture(), (red, green, blue) => green > red + 10 && green > blue + 10);
    expect(await turf()).toBe(0);
    await click('nav button:has-text("script")');
    expect(await turf()).toBeGreaterThan(5000);
  });

  it('drives by keys and by stick', async () => {
    const blend = () => page.locator('#weights .row').allTextContents();
    await click('#mode-drive');
    await page.keyboard.down('w');
    await page.keyboard.down('d');
    await run(0.25, 4);
    expect((await blend()).map((row) => row.replace(/\d+%/, '')).sort()).toEqual(['walk_forward', 'walk_right']);
    await page.keyboard.up('w');
    await page.keyboard.up('d');

    const { x, y, height } = (await page.locator('#stick').boundingBox())!;
    await page.mouse.move(x + 10, y + height / 2);
    await page.mouse.down();
    await run(0.25, 4);
    expect(await blend()).toEqual(['walk_left100%']);
    await page.mouse.up();
    await run(0.25, 4);
    expect([await blend(), await text('.caption span')]).toEqual([['idle100%'], '0.00 units/s']);
  });

  it('tunes a walk as it plays, and saves a style that bakes to what it showed', async () => {
    const choose = (selector: string, value: string) =>
      page.locator(selector).evaluate((field, value) => {
        field.value = value;
        field.dispatchEvent(new Event(field.type === 'range' ? 'input' : 'change', { bubbles: true }));
      }, value);
    const showing = async () => {
      await run();
      await page.fill('#scrub', '0.3');
      return picture();
    };
    // The floor is left out, since the tuned walk goes on from wherever the last had got to.
    const body = (canvas) => new Set(pixelsWhere(canvas, (red, _, blue) => red > blue + 60 || blue < 110).map(String));
    const overlap = (a, b) => a.filter((pixel) => b.includes(pixel)).length / Math.max(a.length, b.length);
    await click('#mode-tune');
    await click('#show-skeleton');
    const plain = [...body(await showing())];
    // The file's walk has a duration of its own, so it was learned, and a learned stride stops at what the legs reach.
    await choose('#tune-base', 'natural');
    await choose('[type=number][name=thighAmplitude]', '999');
    await run();
    expect([await text('#tune-note'), await page.isDisabled('#tune-save')]).toEqual([
      expect.stringMatching(/^This cannot be baked: these legs.*Move thighAmplitude back/),
      true,
    ]);
    await click('#tune-reset');
    await choose('#tune-base', 'heavy');
    await choose('[type=range][aria-label=stoop]', '41.23');
    await choose('[type=number][name=tempo]', '1.7');
    const tuned = [...body(await showing())];
    const figures = [await text('.caption span'), await text('#time')];
    expect(overlap(plain, tuned)).toBeLessThan(0.7);

    await choose('#tune-beside', HOSTILE);
    while ((await page.locator('.caption').count()) < 2) await run();
    expect(await page.locator('.caption strong').allTextContents()).toEqual(['walk_forward, tuned', HOSTILE]);

    const [download] = await Promise.all([page.waitForEvent('download'), click('#tune-save')]);
    await download.saveAs(join(folder, 'saved.json'));
    expect(JSON.parse(readFileSync(join(folder, 'saved.json'), 'utf8'))).toEqual({
      format: STYLE_FORMAT,
      extends: 'heavy',
      set: { stoop: 41.2 },
      scale: { tempo: 2 },
    });
    const flags = ['-o', 'tuned.glb', '--style', 'saved.json', '--no-cache'];
    expect(gaitbake(['bake', '<i>hero.glb', ...flags], { cwd: folder }).status).toBe(0);
    await open('tuned.glb', '<i>hero.glb', '--clip', 'walk_forward');
    expect(await page.locator('.caption strong').allTextContents()).toEqual(['tuned.glb', '<i>hero.glb']);
    await open('tuned.glb', '--clip', 'walk_forward');
    await click('#show-footprints');
    expect(overlap([...body(await showing())], tuned)).toBeGreaterThan(0.99);
    expect([await text('.caption span'), await text('#time')]).toEqual(figures);
  });

  it('blames the browser where it has no WebGL', async () => {
    const blind = await browser.newPage();
    await blind.addInitScript('HTMLCanvasElement.prototype.getContext = () => null');
    await blind.goto(page.url());
    expect(await blind.textContent('#status')).toMatch(/^This browser has no WebGL 2.*\.png/);
    await blind.close();
  });

  describeShared('of a real character', () => {
    it.each([
      ['quaternius-mech-draco', 'draco_decoder.wasm'],
      ['trex-ktx2-meshopt', 'basis_transcoder.wasm'],
    ])('decodes %s offline', async (name, decoder) => {
      await open(sharedRig(name).path);
      expect(readFileSync(join(folder, 'page.html'), 'utf8')).toContain(`["${decoder}","data:`);
      expect(count(await picture(), (_, green, blue) => green > blue + 12)).toBeGreaterThan(300);
    });
  });
});
