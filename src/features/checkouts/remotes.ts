/** git's own rule: a URL, or a colon before the first slash, is not a path. */
export function isUrl(remote: string): boolean {
  return /^[^/]+:/.test(remote);
}

export function sameRemote(one: string, other: string): boolean {
  return withoutEnding(one) === withoutEnding(other);
}

/** A project name, from the last part of a URL or path. */
export function nameForRemote(remote: string): string {
  const last = withoutEnding(remote).split(/[/:]/).at(-1) ?? '';
  const plain = last.normalize('NFKD').replace(/\p{M}/gu, '');
  const name = plain.replace(/[^\w.-]+/g, '-').slice(0, 56);
  return name.replace(/^[.-]+|[.-]+$/g, '') || 'project';
}

function withoutEnding(remote: string): string {
  return remote.replace(/\/*(\.git)?\/*$/, '');
}
