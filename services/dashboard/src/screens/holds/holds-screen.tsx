import type { Hold } from '@hookline/wire';
import { Ban, CirclePause, CirclePlay } from 'lucide-react';
import { call } from '../../api/client.ts';
import { EVERY, useAction, useList } from '../../api/hooks.ts';
import { useCan } from '../../session/access.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { type Closable, DialogButton } from '../../ui/dialog.tsx';
import { type Entries, FormDialog } from '../../ui/form.tsx';
import { List } from '../../ui/list.tsx';
import { Card, Page } from '../../ui/page.tsx';
import { Empty } from '../../ui/states.tsx';
import { type Column, Table, TwoLines } from '../../ui/table.tsx';
import { RelativeTime } from '../../ui/time.tsx';
import { CancelDialog } from './cancel-dialog.tsx';
import { describeHold } from './describe-hold.ts';
import { ScopeFields } from './scope-fields.tsx';

export function HoldsScreen() {
  const list = useList('GET /api/v1/holds', {}, { refetchInterval: EVERY.while });
  const mayChange = useCan()('administer');
  const columns: (Column<Hold> | false)[] = [
    {
      name: 'Holds',
      grow: 100,
      cell: (hold) => <TwoLines second={<code>{hold.id}</code>}>{describeHold(hold)}</TwoLines>,
    },
    { name: 'Placed', needs: 'medium', cell: ({ createdAt }) => <RelativeTime at={createdAt} /> },
    mayChange && { name: 'Actions', heading: null, cell: (hold) => <LiftButton hold={hold} /> },
  ];
  const actions = (
    <>
      <DialogButton icon={Ban} dialog={(close) => <CancelDialog onClose={close} />}>
        Cancel deliveries…
      </DialogButton>
      <DialogButton variant="primary" icon={CirclePause} dialog={(close) => <HoldDialog onClose={close} />}>
        Place a hold
      </DialogButton>
    </>
  );
  const empty = (
    <Empty icon={CirclePlay} tone="good" title="Nothing is on hold">
      <p>
        When your own network is down, hold everything. When a bad deploy published false events, hold their type,
        cancel that time window, and lift the hold.
      </p>
    </Empty>
  );
  return (
    <Page title="Holds" lead="Held deliveries wait, use no attempts and never expire." actions={mayChange && actions}>
      <Card>
        <List list={list} empty={empty}>
          {(rows) => <Table label="Holds" columns={columns} rows={rows} keyOf={({ id }) => id} />}
        </List>
      </Card>
    </Page>
  );
}

function HoldDialog({ onClose }: Closable) {
  const place = useAction((body: Entries) => call('POST /api/v1/holds', { body }), { onSuccess: onClose });
  return (
    <FormDialog title="Place a hold" submitLabel="Hold" action={place} onSubmit={place.mutate} onClose={onClose}>
      <p className="soft">With every field blank, all deliveries are held.</p>
      <ScopeFields />
    </FormDialog>
  );
}

function LiftButton({ hold }: { hold: Hold }) {
  const dialog = (close: () => void) => (
    <Confirm
      title="Lift this hold?"
      submitLabel="Lift the hold"
      act={() => call('DELETE /api/v1/holds/{id}', { params: { id: hold.id } })}
      done="The hold is lifted. Deliveries flow again within two minutes."
      onClose={close}
    >
      <p>It holds {describeHold(hold)}. What has waited will be sent, so first cancel any that must not be.</p>
    </Confirm>
  );
  return (
    <DialogButton icon={CirclePlay} dialog={dialog}>
      Lift…
    </DialogButton>
  );
}
