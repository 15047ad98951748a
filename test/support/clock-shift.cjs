// Preloaded into a daemon, this moves its wall clock by the milliseconds in the file that CLOCK_SHIFT names.
const {readFileSync} = require('node:fs');

const RealDate = Date;
const now = () => RealDate.now() + Number(readFileSync(process.env.CLOCK_SHIFT, 'utf8'));

globalThis.Date = new Proxy(RealDate, {
  construct: (target, args) => new target(...(args.length > 0 ? args : [now()])),
  get: (target, key) => (key === 'now' ? now : target[key]),
});
