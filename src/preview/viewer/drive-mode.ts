import { Drive } from './drive.ts';
import { DrivePanel } from './drive-panel.ts';
import type { Mode } from './mode.ts';
import { Playground } from './playground.ts';
import type { Stage } from './stage.ts';
import type { Studio } from './studio.ts';

/** In the character's sizes: far enough back to see what lies ahead. */
const DISTANCE = 5;

/** Puts one character under the keys and the stick. */
export function driveMode(stage: Stage, studio: Studio): Mode {
  const panel = new DrivePanel();
  const isAfloat = stage.data.clips.every(({ gait, ground }) => !gait || ground === 'none');
  const playground = isAfloat ? undefined : new Playground(stage.data);
  let drive: Drive;
  return {
    bearing: Math.PI,
    distance: DISTANCE,
    stages: [stage],
    enter() {
      stage.play(undefined);
      if (playground) stage.scene.add(playground);
      else stage.floor.lay({ ground: 'none' });
      drive = new Drive(stage, playground);
      panel.offer(drive);
    },
    leave() {
      playground?.removeFromParent();
      drive.leave();
    },
    advance(seconds) {
      const input = panel.input(studio.bearing - Math.PI);
      studio.orbit(drive.advance(seconds, input));
      panel.show(drive, input);
      const speed = drive.speed.toFixed(2);
      const heading = Number(speed) ? [`heading ${Math.round(drive.heading) % 360}°`] : [];
      stage.label('Drive', [`${speed} units/s`, ...heading]);
      stage.update(drive.show());
      return true;
    },
  };
}
