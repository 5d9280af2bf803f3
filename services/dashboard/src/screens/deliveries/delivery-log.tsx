import type { DeliveryFilter, Webhook } from '@hookline/wire';
import { ArrowUp, RotateCw } from 'lucide-react';
import { useEffect, useState } from 'react';
import { Link } from 'react-router';
import { useApiFilter, useFilters } from '../../filters/use-filters.ts';
import { useCan } from '../../session/access.ts';
import { paths } from '../../shell/paths.ts';
import { Button } from '../../ui/button.tsx';
import { DialogButton } from '../../ui/dialog.tsx';
import { List } from '../../ui/list.tsx';
import { NoMatch } from '../../ui/states.tsx';
import { FirstEvent } from '../events/first-event.tsx';
import { ReplayDialog } from '../replays/replay-dialog.tsx';
import { ReplayMatchingDialog } from '../replays/replay-matching-dialog.tsx';
import { DELIVERY_FILTERS, DeliveryFilters } from './delivery-filters.tsx';
import { DeliveryTable } from './delivery-table.tsx';
import { StatusChips, statusesIn } from './status.tsx';
import { useLiveDeliveries } from './use-live-deliveries.ts';
import './delivery-log.css';

/** The log of one webhook, or of all. */
export function DeliveryLog({ webhook }: { webhook?: Webhook }) {
  const filters = useFilters(DELIVERY_FILTERS);
  const filter = { ...useApiFilter(filters.values), ...(webhook && { webhook: webhook.id }) };
  const { list, rows, ...news } = useLiveDeliveries(filter);
  const [picked, setPicked] = useState<ReadonlySet<string>>(new Set());
  const selected = rows.map(({ id }) => id).filter((id) => picked.has(id));
  const mayReplay = useCan()('manage');

  // An empty list has nothing to keep still.
  const waitsForFirst = rows.length === 0 && news.arrived > 0;
  useEffect(() => void (waitsForFirst && news.showArrived()));

  const { eventId } = filters.values;
  const noMatch = (
    <NoMatch what="deliveries" onClear={filters.clear}>
      {eventId && <Link to={paths.event(eventId)}>Find out what became of this event</Link>}
    </NoMatch>
  );
  return (
    <>
      <DeliveryFilters filters={filters} ofOneWebhook={Boolean(webhook)} />
      <section className="card delivery-log">
        <header>
          <StatusChips
            chosen={statusesIn(filter.status)}
            onChange={(chosen) => filters.set({ status: chosen.join() })}
          />
          <div className="row log-actions">
            <News {...news} />
            {mayReplay && <ReplayButton filter={filter} selected={selected} onStarted={() => setPicked(new Set())} />}
          </div>
        </header>
        <List list={list} empty={filters.any ? noMatch : <FirstEvent title="No deliveries yet" webhook={webhook} />}>
          {() => (
            <DeliveryTable
              rows={rows}
              about={webhook && 'webhook'}
              selection={mayReplay ? { ids: picked, set: setPicked } : undefined}
            />
          )}
        </List>
      </section>
    </>
  );
}

type NewsProps = Omit<ReturnType<typeof useLiveDeliveries>, 'list' | 'rows'>;

function News({ arrived, arrivedMore, live, showArrived }: NewsProps) {
  if (arrived > 0) {
    return (
      <Button className="button log-news" icon={ArrowUp} onClick={showArrived}>
        {`Show ${arrived}${arrivedMore ? '+' : ''} new`}
      </Button>
    );
  }
  return (
    <span className="inline soft small log-live" data-tone={live ? 'good' : 'bad'}>
      <span className="dot" />
      {live ? 'Live' : 'Not updating'}
    </span>
  );
}

interface ReplayButtonProps {
  filter: DeliveryFilter;
  selected: string[];
  onStarted: () => void;
}

function ReplayButton({ filter, selected, onStarted }: ReplayButtonProps) {
  if (selected.length === 0) {
    return (
      <DialogButton
        className="button log-replay-matching"
        icon={RotateCw}
        dialog={(close) => <ReplayMatchingDialog filter={filter} onClose={close} />}
      >
        Replay matching…
      </DialogButton>
    );
  }
  const dialog = (close: () => void) => (
    <ReplayDialog title="Replay the selection" target={{ ids: selected }} onStarted={onStarted} onClose={close} />
  );
  return (
    <DialogButton variant="primary" icon={RotateCw} dialog={dialog}>
      Replay {selected.length} selected…
    </DialogButton>
  );
}
