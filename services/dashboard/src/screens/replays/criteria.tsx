import { Time } from '../../ui/time.tsx';
import { WebhookName } from '../webhooks/webhook-name.tsx';

const NAMES: Record<string, string> = {
  event: 'type',
  eventId: 'event',
  to: 'before',
  fromOffset: 'from offset',
  toOffset: 'through offset',
};

/** A filter or a range, in words. */
export function Criteria({ of, none }: { of: object; none?: string }) {
  const given = Object.entries(of).filter(([, value]) => value !== undefined);
  if (given.length === 0) return none && <p className="soft">{none}</p>;
  return (
    <ul className="row criteria">
      {given.map(([name, value]) => (
        <li key={name}>
          <span className="soft">{NAMES[name] ?? name}</span> <Value name={name} value={[value].flat().join(', ')} />
        </li>
      ))}
    </ul>
  );
}

function Value({ name, value }: { name: string; value: string }) {
  if (name === 'from' || name === 'to') return <Time at={value} />;
  return name === 'webhook' ? <WebhookName id={value} /> : value;
}
