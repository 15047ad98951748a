import {lstatSync, mkdirSync, readFileSync, realpathSync} from 'node:fs';
import {dirname} from 'node:path';
import {messageOf, Refusal} from '../../../daemon-client/errors.ts';
import {MAX_DOCUMENT_BYTES} from '../../platform/config/yaml-document.ts';
import {lookUp} from '../../platform/files/look-up.ts';
import {writeFile} from '../../platform/files/write-file.ts';

const BYTE_ORDER_MARK = '\ufeff';

/** A file that a person keeps by hand. A link stays a link, and the file keeps its mode. A missing one is empty. */
export function openOwnFile(path: string, modeIfNew: number): {text: string; save: (text: string) => void} {
  const found = lookUp(path);
  const attempt = <Result>(what: string, work: () => Result): Result => {
    try {
      return work();
    } catch (error) {
      throw unusableFile(path, `cannot be ${what}: ${messageOf(error)}`);
    }
  };
  if (!found && attempt('read', () => lstatSync(path, {throwIfNoEntry: false}))) {
    throw unusableFile(path, 'is a link to nothing');
  }
  if (found && !found.isFile()) throw unusableFile(path, 'is not a file');
  if (found && found.size > MAX_DOCUMENT_BYTES) throw unusableFile(path, 'is larger than the limit of 1 MiB');

  const decoder = new TextDecoder('utf-8', {fatal: true, ignoreBOM: true});
  const whole = found ? attempt('read', () => decoder.decode(readFileSync(path))) : '';
  const mark = whole.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  return {
    text: whole.slice(mark.length),
    save: (text) =>
      attempt('written', () => {
        mkdirSync(dirname(path), {recursive: true});
        writeFile(found ? realpathSync(path) : path, mark + text, {mode: found ? found.mode & 0o777 : modeIfNew});
      }),
  };
}

export function unusableFile(path: string, why: string, guidance = 'Correct it and try again.'): Refusal {
  return new Refusal('config_invalid', `${path} ${why}`, {guidance: `Nothing was written. ${guidance}`});
}
