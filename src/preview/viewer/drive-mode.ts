import { Course } from './course.ts';
import { Drive } from './drive.ts';
import { DrivePanel } from './drive-panel.ts';
import type { Mode } from './mode.ts';
import type { Stage } from './stage.ts';
import type { Studio } from './studio.ts';

/** In the character's sizes: far enough back to see what lies ahead. */
const DISTANCE = 5;

/** Puts one character under the keys and the stick. */
export function driveMode(stage: Stage, studio: Studio): Mode {
  const panel = new DrivePanel();
  const course = new Course(stage.data);
  let drive: Drive;
  return {
    bearing: Math.PI,
    distance: DISTANCE,
    stages: [stage],
    enter() {
      stage.play(undefined);
      stage.scene.add(course);
      drive = new Drive(stage, course);
      panel.offer(drive);
    },
    leave() {
      stage.scene.remove(course);
      drive.leave();
    },
    advance(seconds) {
      const input = panel.input(studio.bearing - Math.PI);
      studio.orbit(drive.advance(seconds, input));
      panel.show(drive, input);
      stage.label('Drive', [`${drive.speed.toFixed(2)} units/s`]);
      stage.update(drive.show());
      return true;
    },
  };
}
