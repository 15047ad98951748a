import {Box, type BoxProps, type DOMElement} from 'ink';
import {use, useLayoutEffect, useRef, type ReactNode} from 'react';
import {AddArea, type Area} from '../../hooks/screen/area.ts';

type Props = Omit<Area, 'node'> & BoxProps & {children?: ReactNode};

/** A box that the compositor knows of: one that a source paints, that takes clicks, or that hides what is beneath it. */
export function Region({source, onClick, opaque, ...box}: Props) {
  const addArea = use(AddArea);
  const ref = useRef<DOMElement>(null);
  useLayoutEffect(
    () => (ref.current ? addArea({node: ref.current, source, onClick, opaque}) : undefined),
    [addArea, source, onClick, opaque],
  );
  return <Box ref={ref} {...box} />;
}
