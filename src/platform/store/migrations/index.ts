import {fleet} from './001-fleet.ts';
import {attention} from './002-attention.ts';

/** Migration N brings the schema from version N - 1 to N. A released migration never changes. */
export const migrations: readonly string[] = [fleet, attention];
