import {basename, join} from 'node:path';
import {diskAt} from '../devices.ts';
import {Options} from '../options.ts';
import {DOWNLOADED} from '../shell/marks.ts';
import {writeFile} from '../shell/redirects.ts';
import type {Call, Rules} from './rule.ts';

export const downloads: Rules = {
  curl: (call) => {
    const options = new Options(call.args, 'o H d X u A e F T w m x b c K output output-dir header data');
    const named = options.has('O remote-name-all') ? namesIn(options.operands) : [];
    // `--output` would also pass for a short form of this.
    const folder = options.given.find(({name}) => name === 'output-dir')?.value;
    return save([...options.values('o output'), ...named], folder, call);
  },
  'wget aria2c fetch http https xh curlie lwp-download': (call) => {
    const options = new Options(call.args, 'O o P d U output-document directory-prefix');
    const files = options.values(call.name === 'wget' ? 'O output-document' : 'o');
    return save(files.length > 0 ? files : namesIn(options.operands), options.value('P d directory-prefix'), call);
  },
  'nc ncat netcat socat telnet lynx w3m lwp-request': (call) => {
    const connectsShell = call.args.some((word) => /^(exec|system):/i.test(word));
    if (connectsShell || (call.name.startsWith('n') && new Options(call.args).has('e exec sh-exec'))) {
      call.refuse('runs what comes from the network');
    }
    return DOWNLOADED;
  },
};

function namesIn(urls: readonly string[]): string[] {
  return urls.map((url) => basename(url.split(/[?#]/, 1).join('')));
}

function save(files: readonly string[], folder: string | undefined, call: Call): string {
  for (const file of files.filter((each) => each !== '-' && each !== '')) {
    if (diskAt(file, call.shell)) call.refuse('writes to a disk');
    writeFile(folder ? join(folder, file) : file, DOWNLOADED, call.shell);
  }
  return DOWNLOADED;
}
