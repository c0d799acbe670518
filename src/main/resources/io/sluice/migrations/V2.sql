-- Messages, packages and the instances that collect them.

create table if not exists sluice_pause (
  process varchar primary key,
  paused_by varchar not null,
  paused_at timestamp with time zone not null
);

-- How many places the queue of a process has given out. Whoever records messages locks this row,
-- so places are committed in their order.
create table if not exists sluice_intake (
  process varchar primary key,
  recorded bigint not null
);

-- How many of those places the packaging job has got through.
create table if not exists sluice_queue (
  process varchar primary key,
  taken bigint not null
);

create sequence if not exists sluice_message_id;
create table if not exists sluice_message (
  id bigint primary key,
  process varchar not null,
  place bigint not null,
  interface varchar not null,
  sender_id varchar,
  correlation varchar,
  -- queued, parked (behind a held one), collected, held, delivered or cancelled
  state varchar not null,
  -- False with sluice.packaging.enabled=false: the row lasts only while the message has to wait.
  listed boolean not null,
  -- Dropped on delivery.
  payload varchar,
  bytes bigint not null,
  source varchar,
  line bigint,
  package_id bigint,
  record_id bigint,
  received_at timestamp with time zone not null,
  ended_at timestamp with time zone
);
create index if not exists sluice_message_place on sluice_message (process, place);

create sequence if not exists sluice_package_id;
create table if not exists sluice_package (
  id bigint primary key,
  process varchar not null,
  messages bigint not null,
  bytes bigint not null,
  created_at timestamp with time zone not null,
  delivered_at timestamp with time zone not null
);

-- A siding has the messages of one key that have left the queue undelivered: those of a held
-- record, and those behind them.
create table if not exists sluice_siding (
  process varchar not null,
  name varchar not null,
  record_id bigint,
  -- Whether that record is a bundle.
  bundled boolean not null,
  -- Set, to the id of its first message, once the packaging job is to go on with it.
  due bigint,
  primary key (process, name)
);
create index if not exists sluice_siding_due on sluice_siding (process, due);
create index if not exists sluice_siding_record on sluice_siding (record_id);

create table if not exists sluice_parked (
  message_id bigint primary key,
  process varchar not null,
  siding varchar not null,
  place bigint not null,
  held boolean not null
);
create index if not exists sluice_parked_siding on sluice_parked (process, siding, place);

create table if not exists sluice_instance (
  process varchar not null,
  correlation varchar not null,
  messages bigint not null,
  bytes bigint not null,
  -- The ids of its messages in order, and the interfaces that they came through, with commas between.
  members varchar not null,
  interfaces varchar not null,
  opened_at timestamp with time zone not null,
  primary key (process, correlation)
);
create index if not exists sluice_instance_opened on sluice_instance (process, opened_at);

-- A repeat with another text, which came before the fate of its message was known.
create table if not exists sluice_standby (
  message_id bigint not null,
  n bigint not null,
  payload varchar not null,
  source varchar,
  line bigint,
  primary key (message_id, n)
);

-- How far each partition of a Kafka topic has been recorded.
create table if not exists sluice_offset (
  process varchar not null,
  interface varchar not null,
  topic_partition varchar not null,
  last_offset bigint not null,
  -- The last message of that record, which may be a batch.
  last_part bigint not null,
  latest_timestamp bigint not null,
  primary key (process, interface, topic_partition)
);

-- A message whose record is discarded counts as cancelled at once, and not only after the next run.
create or replace view sluice_all_messages as
select id, process, interface, correlation,
  case when state in ('queued', 'parked', 'collected') then 'waiting'
    when state = 'held' then
      coalesce((select 'held' from sluice_held h where h.id = m.record_id and h.status = 'held'),
        'cancelled')
    else state end as status,
  package_id, received_at, case when state = 'delivered' then ended_at end as delivered_at,
  sender_id, record_id as held_id, state, listed
from sluice_message m;

create or replace view sluice_messages as
select id, process, interface, correlation, status, package_id, received_at, delivered_at
from sluice_all_messages where listed;

-- A package is stored in the transaction that delivers it.
create or replace view sluice_packages as
select id, process, messages, bytes, cast('delivered' as varchar) as status, created_at, delivered_at
from sluice_package;
