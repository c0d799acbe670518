alter table sluice_journal_block alter column content set data type blob;
alter sequence sluice_journal_block_id cache 1000;
