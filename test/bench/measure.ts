import {execFileSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import {setTimeout as delay} from 'node:timers/promises';

export function median(values) {
  return values.toSorted((one, other) => one - other)[Math.floor(values.length / 2)];
}

/** Takes turns between the trials, so that a busy moment on the machine weighs on all of them. */
export async function medians(rounds, trials, {pauseMs = 0} = {}) {
  const samples = trials.map(() => []);
  for (let round = 0; round < rounds; round += 1) {
    for (const [index, trial] of trials.entries()) {
      samples[index].push(await trial(round));
      await delay(pauseMs);
    }
  }
  return samples.map(median);
}

/** The time from now until the program writes some text to its terminal. */
export function timeUntilWritten(screen, text, start = performance.now()) {
  let written = '';
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`${text} never came.\n${screen.text}`)), 20_000);
    const listener = screen.pty.onData((data) => {
      written += data;
      if (!written.includes(text)) return;
      resolve(performance.now() - start);
      clearTimeout(timer);
      listener.dispose();
    });
  });
}

/** The time until a program that `open` starts has drawn some text. */
export async function timeOfStart(open, text) {
  const start = performance.now();
  const screen = open();
  const time = await timeUntilWritten(screen, text, start);
  await screen.close();
  return time;
}

export function timeOfKey(screen, key, answer) {
  const answered = timeUntilWritten(screen, answer);
  screen.press(key);
  return answered;
}

/** The share of one core that these processes use over a period, and their resident memory at its end. */
export async function usage(pids, periodMs) {
  const ticksPerSecond = Number(execFileSync('getconf', ['CLK_TCK']));
  const sum = (read) => pids.reduce((total, pid) => total + read(pid), 0);
  // User and system time, of the process and of the children that it has waited for.
  const ticks = (pid) =>
    readFileSync(`/proc/${pid}/stat`, 'utf8')
      .split(') ')[1]
      .split(' ')
      .slice(11, 15)
      .reduce((total, field) => total + Number(field), 0);
  const kilobytes = (pid) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);

  const before = sum(ticks);
  await delay(periodMs);
  return {
    cpuPercent: ((sum(ticks) - before) / ticksPerSecond / (periodMs / 1000)) * 100,
    megabytes: (sum(kilobytes) * 1024) / 1e6,
  };
}

export async function timeOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The most resident memory that a process has had. */
export function peakMegabytes(pid) {
  return (Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) * 1024) / 1e6;
}
