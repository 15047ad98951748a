import {valueOf} from '../../hooks/input/text-field.ts';
import {span, toRow} from '../../hooks/screen/cells.ts';
import {filterStore} from '../../hooks/stores/filter.ts';
import {fleetStore} from '../../hooks/stores/fleet.ts';
import {titleBar} from '../kit/bar.ts';
import {Panel} from '../kit/panel.tsx';
import {Region} from '../kit/region.tsx';
import {nodeList} from './node-list.ts';

const title = titleBar([filterStore, fleetStore], (theme) => {
  const filter = valueOf(filterStore.getState().nodes);
  return {
    name: toRow(span('Nodes', theme.strong), span(filter && ` /${filter}`, theme.warning)),
    aside: toRow(span(fleetStore.getState().cluster?.url ?? '', theme.muted)),
    isFocused: true,
  };
});

export function NodesView() {
  return (
    <Panel title={title} isFocused flexGrow={1}>
      <Region source={nodeList} flexGrow={1} />
    </Panel>
  );
}
