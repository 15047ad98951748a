import {rmSync} from 'node:fs';
import {createInterface} from 'node:readline';
import {relayReport} from '../../daemon-client/relay.ts';
import {writeJson} from '../platform/files/write-file.ts';
import {runTurn} from '../platform/turns/runner/run-turn.ts';
import {savedTurn, turnFiles, type TurnFailure} from '../platform/turns/turn-files.ts';

/** `caco turn-runner FOLDER`: runs the turn that is planned there, and exits with 0 if it went well. It needs no daemon. */
export async function entry([, folder = '']: readonly string[]): Promise<void> {
  const turn = savedTurn(folder);
  if (!turn || turn.tool === 'command') {
    console.error(`caco: no turn is planned in "${folder}". Only the daemon starts this command.`);
    process.exit(2);
  }
  const file = turnFiles(folder).failure;
  const keep = (failure?: TurnFailure) => (failure ? writeJson(file, failure) : rmSync(file, {force: true}));
  const failure = await runTurn(
    {...turn, tool: turn.tool},
    {
      folder: process.cwd(),
      environment: process.env,
      orders: createInterface({input: process.stdin}),
      print: (line) => process.stdout.write(`${line}\n`),
      report: relayReport,
      // Kept at once, since a tool that retries may be killed for taking too long.
      onTrouble: keep,
    },
  );
  keep(failure);
  process.exit(failure ? 1 : 0);
}
