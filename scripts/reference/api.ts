import {fieldsOf} from '../../daemon-client/catalog/fields.ts';
import {operations, routeOf} from '../../daemon-client/catalog/index.ts';
import type {Operation} from '../../daemon-client/catalog/operation.ts';
import {errorKinds} from '../../daemon-client/errors.ts';
import {code, page, table} from './markdown.ts';

const CALLERS = {operator: 'the operator', self: 'the operator, or that agent', anyone: 'any token'};

export function apiReference(): string {
  const routed = operations.map(([, declared]) => declared).filter(({route}) => route);
  const errors = Object.entries(errorKinds).map(([name, kind]) => [
    code(name),
    String(kind.status),
    'retryable' in kind ? 'yes' : '',
    kind.meaning,
  ]);
  return page(
    '# Routes and error codes',
    '[Scripting](scripting.md#http) says how to call a route. An input means what the [flag](cli.md) of that name means.',
    '## Routes',
    table(['Route', 'What it does', 'Inputs', 'Who may call it'], routed.map(routeRow)),
    '## Error codes',
    table(['Code', 'HTTP', 'Retryable', 'Meaning'], errors),
  );
}

function routeRow(declared: Operation): string[] {
  const {method, path} = routeOf(declared);
  const inputs = fieldsOf(declared).filter(({key}) => !path.includes(`:${key}`));
  return [
    code(`${method} ${path}`),
    declared.summary,
    inputs.map(({key}) => code(key)).join(', '),
    CALLERS[declared.callers],
  ];
}
