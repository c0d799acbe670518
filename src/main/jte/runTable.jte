@import io.sluice.internal.run.state.RunReport
@param Ui ui
@param RunPages.Runs runs
<table>
  <thead><tr><th>Run</th><th>Process</th><th>Status</th><th>For</th><th>Outcome</th><th>Started</th><th class="number">Took</th></tr></thead>
  <tbody>
  @for(RunReport run : runs.rows())
    <tr>
      <th scope="row"><a href="/runs/${run.id()}">#${run.id()}</a></th>
      <td><a class="plain" href="${Ui.linkTo(run.process())}">${run.process()}</a></td>
      <td>@template.badge(Ui.word(run.status()))</td>
      <td>@if(run.source() == null)<small>${Ui.word(run.cause())}</small>@else${Ui.shown(run.source(), 36)}@endif</td>
      <td class="long">@template.progress(runs.progressOf(run)) ${Ui.outcome(run.counts())}@if(run.message() == null && run.finishedAt() != null && Ui.outcome(run.counts()).isEmpty())<small>nothing to do</small>@endif@if(run.message() != null)<small class="below">${Ui.shown(run.message(), 160)}</small>@endif</td>
      <td>@template.ago(ui, run.startedAt())</td>
      <td class="number">${ui.took(run)}</td>
    </tr>
  @endfor
  </tbody>
</table>
