import {chmodSync, mkdtempSync, rmSync, unwatchFile, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {checkConfig, LiveConfig} from '../../../src/platform/config/config-file.ts';

const NOBODY = 65534;

const folder = mkdtempSync(join(tmpdir(), 'caco-config-'));
const file = join(folder, 'config.yaml');
afterAll(() => {
  unwatchFile(file);
  rmSync(folder, {recursive: true});
});

/** Root can read any file. */
function withoutRoot(act) {
  if (process.geteuid() !== 0) return act();
  process.seteuid(NOBODY);
  try {
    return act();
  } finally {
    process.seteuid(0);
  }
}

test('a config that can no longer be read keeps the last good one, and says so', () => {
  chmodSync(folder, 0o755);
  writeFileSync(file, 'node: atlas\n');
  const config = new LiveConfig(file, checkConfig(file).value, []);

  writeFileSync(file, 'node: borealis\n');
  chmodSync(file, 0o000);
  withoutRoot(() => config.refresh());

  expect(config.error).toContain(`${file}: cannot be read`);
  expect(config.current.node).toBe('atlas');
});
