-- The queue of a package process has partitions, counted from 0. Each has its own two ends.
alter table sluice_intake add column if not exists partition_no bigint default 0 not null;
-- How many there are, in each row.
alter table sluice_intake add column if not exists partitions bigint default 1 not null;
-- How many keys it has been given.
alter table sluice_intake add column if not exists keys_given bigint default 0 not null;
alter table sluice_queue add column if not exists partition_no bigint default 0 not null;

alter table sluice_message add column if not exists partition_no bigint default 0 not null;
drop index if exists sluice_message_place;
create index sluice_message_place on sluice_message (process, partition_no, place);

alter table sluice_siding add column if not exists partition_no bigint default 0 not null;
drop index if exists sluice_siding_due;
create index sluice_siding_due on sluice_siding (process, partition_no, due);

alter table sluice_instance add column if not exists partition_no bigint default 0 not null;
drop index if exists sluice_instance_opened;
create index sluice_instance_opened on sluice_instance (process, partition_no, opened_at);

-- The partition that each key has been given, in a process with more than one.
create table if not exists sluice_key (
  process varchar not null,
  correlation varchar not null,
  partition_no bigint not null,
  -- No message with this key has a later place in that partition.
  last_place bigint not null,
  primary key (process, correlation)
);
