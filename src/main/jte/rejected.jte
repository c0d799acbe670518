@import io.sluice.internal.run.state.RunReport
@param RunPages.All it
@param Ui ui
<header>
  <div><h1>Rejected files</h1><p>Nothing of these was loaded. They lie in <code>data/rejected</code>; move one back to the inbox to try again.</p></div>
  <form class="filters" action="/rejected">@template.choice(ui, "process", "All processes", it.processes())<noscript><button>Show</button></noscript></form>
</header>
<section class="card">
  @if(it.runs().rows().isEmpty())
    @template.empty("check", "No file has been rejected", "A file is rejected as a whole if its shape is wrong, or if it would hold or remove too much.")
  @else
    <table>
      <thead><tr><th>File</th><th>Process</th><th>Reason</th><th>Rejected</th></tr></thead>
      <tbody>
      @for(RunReport run : it.runs().rows())
        <tr>
          <th scope="row"><a href="/runs/${run.id()}">${run.source() == null ? "the result of its query" : Ui.shown(run.source(), 48)}</a></th>
          <td><a class="plain" href="${Ui.linkTo(run.process())}">${run.process()}</a></td>
          <td class="long">${Ui.shown(run.message(), 600)}</td>
          <td>@template.ago(ui, run.startedAt())</td>
        </tr>
      @endfor
      </tbody>
    </table>
  @endif
</section>
@template.pager(ui, it.next())
