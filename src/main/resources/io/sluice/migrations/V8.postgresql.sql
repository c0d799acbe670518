alter table sluice_journal_block alter column content set storage external;

alter table sluice_intake drop constraint sluice_intake_pkey, add primary key (process, partition_no);
alter table sluice_queue drop constraint sluice_queue_pkey, add primary key (process, partition_no);

-- Room for the next version of each row, which then needs no new entry in any index.
alter table sluice_instance set (fillfactor = 50);
alter table sluice_key set (fillfactor = 70);
