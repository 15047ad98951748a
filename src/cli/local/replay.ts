import {writeFileSync} from 'node:fs';
import {resolve} from 'node:path';
import type {Output, ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {messageOf, Refusal} from '../../../daemon-client/errors.ts';
import {asciicast, secondsOf} from '../../../daemon-client/replay/asciicast.ts';
import {loadRecording} from '../../../daemon-client/replay/recording.ts';
import {currentFolder} from '../../platform/process/current-folder.ts';
import {toJson} from '../print/json.ts';
import type {Session} from '../session.ts';

export async function replay(input: ParsedInput<'agent.replay'>, session: Session): Promise<Output<'agent.replay'>> {
  const {run, speed, idle_secs: idleSecs, export: destination, force, ...selector} = input;
  const {id, name} = await session.client.call('agent.status', selector);
  const recording = await loadRecording(session.client, id, run);

  if (destination !== undefined) {
    const text = `${asciicast(recording, {title: name, idleSecs}).map(toJson).join('\n')}\n`;
    const about = {source: recording.source, duration_secs: secondsOf(recording), lacks_start: recording.lacksStart};
    if (destination === '-') return {file: null, text, ...about};
    return {file: save(resolve(destination), text, Boolean(force)), text: null, ...about};
  }

  if (!session.isInteractive) {
    throw new Refusal('terminal_required', 'Playing needs a terminal', {
      guidance: 'Run it in one, or write the recording to a file with --export FILE.',
    });
  }
  const {entry} = await import('../../cockpit/main.tsx');
  const surroundings = {stateFolder: session.stateFolder, cwd: currentFolder(), environment: process.env};
  await entry.open({...surroundings, replay: {name, recording, speed, idleSecs}});
  return null;
}

function save(file: string, text: string, mayReplace: boolean): string {
  try {
    writeFileSync(file, text, {flag: mayReplace ? 'w' : 'wx', mode: 0o600});
    return file;
  } catch (error) {
    const exists = (error as NodeJS.ErrnoException).code === 'EEXIST';
    throw new Refusal('invalid_request', exists ? `${file} exists` : `${file} cannot be written: ${messageOf(error)}`, {
      guidance: exists ? 'Name another file, or give --force.' : 'Name another file.',
    });
  }
}
