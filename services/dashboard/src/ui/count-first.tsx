import type { DryRunResult } from '@hookline/wire';
import { useQuery } from '@tanstack/react-query';
import { Calculator } from 'lucide-react';
import { countDeliveries } from '../text/numbers.ts';
import { Notice } from './badge.tsx';
import { ErrorNotice } from './form.tsx';

/** The dry run of a change to many deliveries, made again whenever what is asked for changes. */
export function useDryRun(asked: unknown, run: () => Promise<unknown>) {
  return useQuery({
    queryKey: ['dry run', asked],
    queryFn: () => run() as Promise<DryRunResult>,
    staleTime: 'static',
    gcTime: 0,
  });
}

export function CountFirst({ dryRun, willBe }: { dryRun: ReturnType<typeof useDryRun>; willBe: string }) {
  const { data, error } = dryRun;
  if (error) return <ErrorNotice error={error} />;
  return (
    <div role="status">
      <Notice tone={data?.total ? 'info' : 'neutral'} icon={Calculator}>
        {data ? (
          <>
            <strong>{countDeliveries(data.total)}</strong> will be {willBe}.
            {data.expired ? ` Retention has removed ${countDeliveries(data.expired)}, which cannot be.` : ''}
          </>
        ) : (
          'Counting…'
        )}
      </Notice>
    </div>
  );
}
