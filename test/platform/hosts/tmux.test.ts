import {once} from 'node:events';
import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {TmuxHost} from '../../../src/platform/hosts/tmux/tmux-host.ts';

test('a server that was too slow for the first call is announced once it answers', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'caco-tmux-'));
  const [earlier, later] = [new TmuxHost(() => folder, 'slow'), new TmuxHost(() => folder, 'slow')];
  const request = {session: 'keeper', run: 'first', argv: ['/bin/sh', '-c', 'exec cat'], columns: 80, rows: 24};
  const [[server]] = await Promise.all([once(earlier, 'connected'), earlier.launch(request)]);
  const announced = [];
  later.on('connected', (pid) => announced.push(pid));

  try {
    process.kill(server, 'SIGSTOP');
    expect(await later.survey()).toMatchObject({kind: 'unknown'});
    process.kill(server, 'SIGCONT');
    expect(await later.survey()).toMatchObject({kind: 'known'});
    expect(announced).toEqual([server]);
  } finally {
    process.kill(server, 'SIGCONT');
    await earlier.shutDown();
    rmSync(folder, {recursive: true, force: true});
  }
});
