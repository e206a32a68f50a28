// Preloaded into each measured process, to write its peak resident memory in bytes to descriptor 3.
const { existsSync, readFileSync, writeSync } = require('node:fs');

if (require('node:worker_threads').isMainThread) {
  process.on('exit', () => {
    // On Linux, getrusage also counts what the parent held when it forked.
    const status = existsSync('/proc/self/status') ? readFileSync('/proc/self/status', 'utf8') : '';
    writeSync(3, String(1024 * (status.match(/VmHWM:\s*(\d+)/)?.[1] ?? process.resourceUsage().maxRSS)));
  });
}
