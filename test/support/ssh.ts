import {join} from 'node:path';

/**
 * Puts a script in place of ssh. It reaches no host: it serves `git@tower.example:NAME.git` from a folder, to the key
 * whose file has the text that `accept` last gave.
 */
export function standInSsh(fleet) {
  const folder = join(fleet.folder, 'tower');
  const accept = (text) => fleet.write(join(folder, 'accepted'), text);
  fleet.installScript(
    'ssh',
    `for word; do [ "$last" = -i ] && key=$word; last=$word; done
[ -n "$key" ] && [ "$(cat "$key")" = "$(cat '${folder}/accepted')" ] || { echo 'Permission denied (publickey).' >&2; exit 255; }
cd '${folder}' && exec sh -c "git \${last#git-}"`,
  );
  accept('first');
  return {
    accept,
    /** Makes a bare copy of a repository there, and returns its URL and its folder. */
    host(name, source = fleet.repository) {
      fleet.git(['clone', '--bare', '--no-hardlinks', source, join(folder, `${name}.git`)]);
      return {url: `git@tower.example:${name}.git`, folder: join(folder, `${name}.git`)};
    },
  };
}
