-- Rises with each transaction that has had the lock of the partition.
alter table sluice_queue add column if not exists version bigint default 0 not null;
