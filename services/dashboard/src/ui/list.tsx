import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { formatCount } from '../text/numbers.ts';
import { Button } from './button.tsx';
import { Loaded } from './states.tsx';

interface ListProps<Row> {
  list: UseInfiniteQueryResult<Row[]>;
  empty: ReactNode;
  children: (rows: Row[]) => ReactNode;
}

/** The inside of a card that holds a paged list, in whichever state it is. */
export function List<Row>({ list, empty, children }: ListProps<Row>) {
  return (
    <Loaded query={list}>
      {(rows) =>
        rows.length === 0 && !list.hasNextPage ? (
          empty
        ) : (
          <>
            {children(rows)}
            <footer className="small">
              <span>{list.error?.message ?? `${formatCount(rows.length)} shown`}</span>
              {list.hasNextPage && (
                <Button onClick={() => list.fetchNextPage()} disabled={list.isFetchingNextPage}>
                  Load more
                </Button>
              )}
            </footer>
          </>
        )
      }
    </Loaded>
  );
}
