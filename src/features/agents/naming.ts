const FILLER = new Set('a an the to of in on for and please with from that this is it'.split(' '));
const MOST_WORDS = 3;
const LONGEST = 28;

/** A short name from the first words of a goal, with a number if it is taken. */
export function nameFromGoal(goal: string, fallback: string, taken: ReadonlySet<string>): string {
  const words =
    goal
      .slice(0, 500)
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  const telling = words.filter((word) => !FILLER.has(word)).slice(0, MOST_WORDS);
  const stem = [...telling.join('-')].slice(0, LONGEST).join('').replace(/-$/, '') || fallback;
  return freeName(stem, taken);
}

export function freeName(stem: string, taken: ReadonlySet<string>): string {
  let name = stem;
  for (let number = 2; taken.has(name); number += 1) name = `${stem}-${number}`;
  return name;
}

/** A node or project name may hold dots where git allows none. */
export function branchName(node: string, project: string, id: string): string {
  return ['agent', node, project, id].map((part) => part.replace(/\.(?=\.|lock$)/g, '-')).join('/');
}
