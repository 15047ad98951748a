// Preloaded into a process that runs with --expose-gc. On SIGUSR2 it adds a line about its memory to HEAP_FILE.
process.on('SIGUSR2', () => {
  globalThis.gc();
  const report = {heap: process.memoryUsage().heapUsed, measures: performance.getEntriesByType('measure').length};
  process.getBuiltinModule('node:fs').appendFileSync(process.env.HEAP_FILE, `${JSON.stringify(report)}\n`);
});
