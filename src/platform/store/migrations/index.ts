import {fleet} from './001-fleet.ts';
import {attention} from './002-attention.ts';
import {landing} from './003-landing.ts';
import {projectHooks} from './004-project-hooks.ts';
import {lifecycle} from './005-lifecycle.ts';
import {suggestions} from './006-suggestions.ts';
import {board} from './007-board.ts';
import {stand} from './008-stand.ts';
import {children} from './009-children.ts';
import {missions} from './010-missions.ts';
import {herd} from './011-herd.ts';
import {workers} from './012-workers.ts';
import {cluster} from './013-cluster.ts';
import {compute} from './014-compute.ts';
import {movedProjects} from './015-moved-projects.ts';
import {intentReasons} from './016-intent-reasons.ts';

/** Migration N brings the schema from version N - 1 to N. A released migration never changes. */
export const migrations: readonly string[] = [
  fleet,
  attention,
  landing,
  projectHooks,
  lifecycle,
  suggestions,
  board,
  stand,
  children,
  missions,
  herd,
  workers,
  cluster,
  compute,
  movedProjects,
  intentReasons,
];
