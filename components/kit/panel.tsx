import {Box, type BoxProps} from 'ink';
import type {ReactNode} from 'react';
import type {Source} from '../../hooks/screen/area.ts';
import {useTheme} from '../../hooks/stores/theme.ts';
import {Region} from './region.tsx';

interface Props extends BoxProps {
  /** It paints the whole top border. See `titleBar`. */
  title: Source;
  isFocused: boolean;
  children: ReactNode;
}

export function Panel({title, isFocused, children, ...box}: Props) {
  const theme = useTheme();
  const {color, dimColor} = isFocused ? theme.accent : theme.border;
  return (
    <Box flexDirection="column" flexShrink={0} {...box}>
      <Region source={title} height={1} flexShrink={0} />
      <Box
        flexDirection="column"
        flexGrow={1}
        borderStyle="round"
        borderTop={false}
        borderColor={color}
        borderDimColor={dimColor}
      >
        {children}
      </Box>
    </Box>
  );
}
