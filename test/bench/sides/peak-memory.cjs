// Preloaded into a process: at its end, writes its peak resident memory in KiB to file descriptor 3.
const fs = require('node:fs');

process.on('exit', () => {
  // On Linux, maxRSS starts at the size of the parent process.
  const peak =
    process.platform === 'linux'
      ? /VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1]
      : process.resourceUsage().maxRSS;
  if (require('node:worker_threads').isMainThread) fs.writeSync(3, `${peak}\n`);
});
