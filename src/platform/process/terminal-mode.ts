import {execa} from 'execa';

/** Whether a terminal device gathers whole lines for its program. One that cannot be asked counts as doing so. */
export async function isInLineMode(device: string): Promise<boolean> {
  const {stdout} = await execa('/bin/sh', ['-c', 'stty -a <"$0"', device], {timeout: 5000, reject: false});
  return !stdout.includes('-icanon');
}

/** A path to the terminal of a pane's first process. */
export async function terminalOf(pid: number): Promise<string> {
  if (process.platform === 'linux') return `/proc/${pid}/fd/0`;
  const {stdout} = await execa('/bin/ps', ['-o', 'tty=', '-p', String(pid)], {timeout: 5000, reject: false});
  return `/dev/${stdout.trim()}`;
}

/** The words of each command in the foreground of a terminal device. */
export async function foregroundCommands(device: string): Promise<string[][]> {
  const args = ['-ww', '-o', 'stat=,args=', '-t', device.replace('/dev/', '')];
  const {stdout} = await execa('ps', args, {timeout: 5000, reject: false});
  return [...stdout.matchAll(/^\S*\+\S* +(.*)$/gm)].map(([, line = '']) => line.split(' '));
}
