#!/usr/bin/env node
try {
  require('../dist/start.cjs').main();
} catch (error) {
  const [cause] = error.message.split('\n');
  console.error(`error: gaitbake cannot start (${cause}). Install it again, or in a clone run "npm install".`);
  process.exitCode = 2;
}
