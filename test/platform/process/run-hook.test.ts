import {tmpdir} from 'node:os';
import {runHook} from '../../../src/platform/process/run-hook.ts';

test('a hook that is late is ended at its deadline', async () => {
  const surroundings = {cwd: tmpdir(), environment: {PATH: process.env.PATH}, payload: {}};
  const outcome = await runHook({command: 'sleep 20 & wait', timeout: 0.1}, surroundings);
  expect(outcome).toMatchObject({exitCode: null, failure: 'did not finish in 0.1s'});
});
