import type { Key } from '@hookline/wire';
import { KeyRound, Link2, Plus } from 'lucide-react';
import { call } from '../../api/client.ts';
import { useList } from '../../api/hooks.ts';
import { useMe } from '../../session/access.ts';
import { Badge } from '../../ui/badge.tsx';
import { Confirm } from '../../ui/confirm.tsx';
import { DialogButton } from '../../ui/dialog.tsx';
import { List } from '../../ui/list.tsx';
import { Card, Page } from '../../ui/page.tsx';
import { Empty } from '../../ui/states.tsx';
import { type Column, Table, TwoLines } from '../../ui/table.tsx';
import { RelativeTime, Time } from '../../ui/time.tsx';
import { NewKeyDialog, PortalLinkDialog } from './key-dialogs.tsx';

const COLUMNS: Column<Key>[] = [
  { name: 'Scope', cell: ({ scope }) => <Badge tone={scope === 'admin' ? 'odd' : 'info'} label={scope} /> },
  {
    name: 'Key',
    grow: 70,
    cell: ({ id, description }) => <TwoLines second={<code>{id}</code>}>{description || 'No description'}</TwoLines>,
  },
  { name: 'Tenant', grow: 30, needs: 'medium', cell: ({ tenant }) => <span className="clip">{tenant ?? 'All'}</span> },
  { name: 'Created', needs: 'wide', cell: ({ createdAt }) => <Time at={createdAt} as="minute" /> },
  {
    name: 'Expires',
    needs: 'medium',
    cell: ({ expiresAt }) => (expiresAt ? <RelativeTime at={expiresAt} past="Expired" /> : 'Never'),
  },
  { name: 'Actions', heading: null, cell: (key) => <RevokeButton id={key.id} name={key.description || key.id} /> },
];

export function KeysScreen() {
  const list = useList('GET /api/v1/keys', {});
  const actions = (
    <>
      <DialogButton icon={Link2} dialog={(close) => <PortalLinkDialog onClose={close} />}>
        Portal link…
      </DialogButton>
      <DialogButton variant="primary" icon={Plus} dialog={(close) => <NewKeyDialog onClose={close} />}>
        New key
      </DialogButton>
    </>
  );
  const empty = (
    <Empty icon={KeyRound} title="No keys yet, beside the server’s own">
      <p>Give each producer a publish key, each analyst a read key, and each customer a portal link.</p>
    </Empty>
  );
  return (
    <Page title="Keys" lead="Who may call the API, and what they may do." actions={actions}>
      <Card>
        <List list={list} empty={empty}>
          {(rows) => <Table label="Keys" columns={COLUMNS} rows={rows} keyOf={({ id }) => id} />}
        </List>
      </Card>
    </Page>
  );
}

function RevokeButton({ id, name }: { id: string; name: string }) {
  const own = useMe().keyId === id;
  const dialog = (close: () => void) => (
    <Confirm
      title="Revoke this key?"
      submitLabel="Revoke"
      dangerous
      act={() => call('DELETE /api/v1/keys/{id}', { params: { id } })}
      done="The key is revoked."
      onClose={close}
    >
      <p>
        <strong>{name}</strong> stops working at once.{own && ' You are signed in with it, and will be signed out.'}
      </p>
    </Confirm>
  );
  return (
    <DialogButton variant="quiet" dialog={dialog}>
      Revoke…
    </DialogButton>
  );
}
