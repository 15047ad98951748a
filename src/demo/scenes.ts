/** A step that waits for nobody. */
export type Deed =
  | {say: string}
  | {run: string}
  | {append: string; text: string}
  | {edit: string; from: string; to: string}
  /** It writes the `result.md` of a child or a worker. */
  | {report: string}
  /** It resolves each conflict by keeping both sides. */
  | {keepBoth: true};

export type Step =
  | Deed
  /** A "no" skips the rest of the scene. */
  | {ask: string}
  /** It goes silent in the middle of its work, until something is typed. */
  | {hang: string}
  /** It ends its turn, until it has had a message that matches. */
  | {hear: RegExp}
  /** It exits with this error, and takes the next step when it is resumed. */
  | {crash: string};

export interface Scene {
  name: string;
  goal: string;
  /** The pause before each step, so that there is something to watch. */
  paceMs: number;
  steps: Step[];
}

export const check: Deed = {run: 'node check.js'};
export const commit = (message: string): Deed => ({
  run: `git add -A && git commit -qm '${message}' && git log --oneline -1`,
});

export const scenes: Scene[] = [
  {
    name: 'fix-login',
    goal: 'Keepers cannot log in when they type their address in capitals',
    paceMs: 500,
    steps: [
      {say: 'I will reproduce this with a test first.'},
      {append: 'test/login.js', text: "assert.equal(findKeeper(' Keeper@Example.com').station, 'North Point');\n"},
      check,
      {say: 'The lookup compares the address exactly as it was typed.'},
      {edit: 'src/login.js', from: 'keepers.get(email)', to: 'keepers.get(email.trim().toLowerCase())'},
      {edit: 'src/login.js', from: "'unknown keeper'", to: '`unknown keeper: ${email}`'},
      check,
      {ask: 'Commit the fix?'},
      commit('Ignore letter case in addresses'),
    ],
  },
  {
    name: 'search-stations',
    goal: 'Add a search over the stations, by name and by range',
    paceMs: 4000,
    steps: [
      {say: 'I will start with the search by name.'},
      {run: 'cat src/stations.js'},
      {
        append: 'src/search.js',
        text: `import {stations} from './stations.js';

export function byName(text) {
  return stations.filter(({name}) => name.toLowerCase().includes(text.toLowerCase()));
}
`,
      },
      {
        append: 'test/search.js',
        text: `import assert from 'node:assert';
import * as search from '../src/search.js';

assert.equal(search.byName('point').length, 2);
`,
      },
      check,
      commit('Search stations by name'),
      {say: 'Next, the stations that can be seen from a distance.'},
      {append: 'test/search.js', text: "assert.equal(search.visibleFrom(20)[0].name, 'South Point');\n"},
      check,
      {
        append: 'src/search.js',
        text: `
export function visibleFrom(miles) {
  return stations.filter(({range}) => range >= miles);
}
`,
      },
      check,
      commit('Search stations by range'),
    ],
  },
  {
    name: 'add-station',
    goal: 'Add the new station at West Rock',
    paceMs: 300,
    steps: [
      {say: 'I will look its range up in the register.'},
      {hang: 'Waiting for the register to answer…'},
      {say: 'The register is down, so I will note the station and go on.'},
      {append: 'STATIONS.md', text: '- West Rock: range to be confirmed\n'},
      commit('Note the station at West Rock'),
    ],
  },
  {
    name: 'write-readme',
    goal: 'Say in the README how to run the tests',
    paceMs: 200,
    steps: [
      {say: 'First I will see that the command works.'},
      check,
      {append: 'README.md', text: '\n## Tests\n\nRun `node check.js`.\n'},
      commit('Say how to run the tests'),
    ],
  },
  {
    name: 'describe-data',
    goal: 'Say in the README where the stations are listed',
    paceMs: 700,
    steps: [
      {say: 'The list is in src/stations.js.'},
      {append: 'README.md', text: '\n## Data\n\nThe stations are listed in `src/stations.js`.\n'},
      commit('Say where the stations are listed'),
    ],
  },
  {
    name: 'fix-range',
    goal: 'Gull Rock has a new lamp with a range of 14 miles',
    paceMs: 1500,
    steps: [
      {edit: 'src/stations.js', from: 'range: 12', to: 'range: 14'},
      commit('Correct the range of Gull Rock'),
      {run: 'caco agent complete'},
    ],
  },
  {
    name: 'fetch-tides',
    goal: "Fetch today's high water for each station",
    paceMs: 300,
    steps: [
      {say: 'I will ask the tide service.'},
      {crash: 'Error: the tide service reset the connection'},
      {say: 'The tide service answers again.'},
      {append: 'TIDES.md', text: '- North Point: 06:12\n- Gull Rock: 06:40\n- South Point: 07:05\n'},
      commit('Add the times of high water'),
    ],
  },
];

/** A comment that waits in the review when the demo opens. */
export const sampleComment = {
  agent: 'write-readme',
  path: 'README.md',
  line: 7,
  body: 'Say which Node version it needs.',
};
