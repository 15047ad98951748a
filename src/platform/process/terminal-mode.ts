import {execa} from 'execa';

/** Whether a terminal device gathers whole lines for its program. One that cannot be asked counts as doing so. */
export async function isInLineMode(device: string): Promise<boolean> {
  const {stdout} = await execa('/bin/sh', ['-c', 'stty -a <"$0"', device], {timeout: 5000, reject: false});
  return !stdout.includes('-icanon');
}
