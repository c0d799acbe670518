-- Partial, so that releasing a record adds no entry to them.
create index sluice_record_held on sluice_record (process, id) where status = 'held';
create index sluice_record_kept on sluice_record (process) where live and status <> 'held';

-- Slots are only compared for equality, which needs no language's sort order.
alter table sluice_record alter column slot type varchar collate "C";
create index sluice_record_slot on sluice_record (slot) where live;

create index sluice_call_key on sluice_call (event_key text_pattern_ops);
-- Blocks are compressed already.
alter table sluice_block alter column content set storage external;
