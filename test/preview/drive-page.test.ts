import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { buildCharacter } from '../../src/characters/index.ts';
import { bake } from '../../src/index.ts';
import { describeInBrowser, launchBrowser, takeClock } from '../support/browser.ts';
import { gaitbake } from '../support/cli.ts';

const FRAME = 0.05;

describeInBrowser('Drive', () => {
  const folder = mkdtempSync(join(tmpdir(), 'gaitbake-'));
  let browser: Browser;
  let page: Page;

  const run = (frames = 1, seconds = FRAME) =>
    page.evaluate(([step, count]) => window.runFrames(step, count), [seconds, frames]);
  const playing = () => page.locator('#weights .row span').allTextContents();
  const figures = async () => (await page.textContent('.caption span'))!.match(/[\d.]+/g)!.map(Number);

  async function open(name, options) {
    writeFileSync(join(folder, 'a.glb'), (await bake(await buildCharacter(name), options)).bytes);
    expect(gaitbake(['preview', 'a.glb', '-o', 'a.html'], { cwd: folder }).status).toBe(0);
    await page.goto(pathToFileURL(join(folder, 'a.html')).href);
    while ((await page.getAttribute('body', 'data-state')) === 'loading') await run();
    await page.dispatchEvent('#mode-drive', 'click');
    await run();
  }

  /** Seconds until the speed is as `wanted`. */
  async function timeUntil(wanted: (speed: number) => boolean) {
    let frames = 0;
    for (; frames < 40 && !wanted((await figures())[0]); frames++) await run();
    return frames * FRAME;
  }

  beforeAll(async () => {
    browser = await launchBrowser();
    // A phone on its side.
    page = await browser.newPage({ viewport: { width: 568, height: 280 }, deviceScaleFactor: 0.25 });
    page.setDefaultTimeout(100_000);
    await takeClock(page);
    // Nothing here looks at the picture, which is most of a frame's cost.
    await page.addInitScript('WebGL2RenderingContext.prototype.drawElements = () => {}');
    const moves = ['start', 'stop', 'pivot', 'jump'];
    await open('mannequin', { gait: ['idle', 'walk'], directions: 'forward', speed: 1.3, response: 0.3, moves });
  });

  afterAll(async () => {
    await browser?.close();
    rmSync(folder, { recursive: true });
  });

  it.each([0.3, 0.8])('starts and stops in the %f s of its slider', async (response) => {
    if (response === 0.3) expect(await page.textContent('#response-time')).toBe('0.30 s');
    else await page.locator('#response').evaluate((slider, value) => Object.assign(slider, { value }).id, response);
    await page.keyboard.down('w');
    const start = await timeUntil((speed) => speed >= 0.9 * 1.3);
    await run(4, 0.25);
    await page.keyboard.up('w');
    const stop = await timeUntil((speed) => speed <= 0.1 * 1.3);
    await run(6, 0.25);
    for (const seconds of [start, stop]) expect(Math.abs(seconds - response)).toBeLessThan(2.1 * FRAME);
  });

  it('takes a tap between two frames, of a key or of a button', async () => {
    await page.locator('#response').evaluate((slider) => Object.assign(slider, { value: 0.3 }).id);
    const { x, y } = (await page.locator('[data-key=KeyJ]').boundingBox())!;
    for (const tap of [() => page.keyboard.press('j'), () => page.mouse.click(x + 9, y + 9)]) {
      await tap();
      await run(2);
      expect(await playing()).toContain('jump');
      await run(10, 0.25);
    }
  });

  it('turns by a few degrees for a tap of Q, and answers W at once', async () => {
    await page.keyboard.press('q');
    await run();
    await page.keyboard.down('w');
    await run(8);
    const [speed, heading] = await figures();
    await page.keyboard.up('w');
    expect(speed).toBeGreaterThan(0.9 * 1.3);
    expect(heading).toBeGreaterThan(350);
    expect(heading).toBeLessThan(358);
  });

  it('goes the way that the camera looks after an orbit', async () => {
    await page.keyboard.press('0');
    // A drag by the canvas's height is a whole turn.
    const { x, y, width, height } = (await page.locator('#canvas').boundingBox())!;
    await page.mouse.move(x + width / 4, y + height / 4);
    await page.mouse.down();
    await page.mouse.move(x + width / 4 + height / 2, y + height / 4);
    await page.mouse.up();
    await page.keyboard.down('w');
    await run(6, 0.25);
    await page.keyboard.up('w');
    expect(Math.abs((await figures())[1] - 180)).toBeLessThan(3);
  });

  it('has the whole height of a phone on its side for the panel', async () => {
    expect((await page.locator('section.in-drive').boundingBox())!.height).toBeGreaterThan(200);
  });

  it('hurries a quadruped on Shift, and does not crouch it', async () => {
    const clips = { '{name}': { gait: ['idle', 'walk', 'crouch'] }, trot_forward: { gait: 'trot' } };
    await open('quadruped', { clips });
    await page.keyboard.down('w');
    await run(4, 0.25);
    const [walk] = await figures();
    await page.keyboard.down('Shift');
    await run(6, 0.25);
    expect(await playing()).toEqual(['trot_forward']);
    expect((await figures())[0]).toBeGreaterThan(1.3 * walk);
  });
});
