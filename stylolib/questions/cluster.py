"""Pictures of how texts group, with no author assumed."""

import math
from collections import Counter
from typing import Any, ClassVar, Literal, get_args

import numpy as np
from pydantic import Field

from stylolib.errors import Refusal
from stylolib.features.options import CullingLevels, MostFrequent, VectorOptions, WordCounts
from stylolib.methods.delta import Delta
from stylolib.methods.distances import TITLES, Distance
from stylolib.methods.exploring import networks, trees
from stylolib.methods.pca import Pca, PcaMatrix
from stylolib.questions.base import Experiment, Study
from stylolib.questions.groups import require_field, value_of
from stylolib.reports.charts import grid, plane, text_map
from stylolib.reports.charts import trees as tree_charts
from stylolib.reports.charts.key import QUESTIONED, UNSTATED, Key
from stylolib.reports.schema import (
    FILE_SOURCES,
    Block,
    Cell,
    Chart,
    FileName,
    Files,
    Link,
    Report,
    Section,
    Table,
)
from stylolib.text.counts import Floats
from stylolib.text.samples import Samples
from stylolib.wording import counted

Picture = Literal["dendrogram", "consensus", "pca", "mds", "tsne", "heatmap", "network"]
FEWEST, MOST = 3, 2000
STEPS, MOST_SETTINGS = 10, 100
MOST_FREQUENCIES = 5_000_000
LINKAGES = {"ward": "Ward's (ward.D)", "ward2": "Ward's (ward.D2)", "nj": "neighbour-joining"}


class Cluster(VectorOptions, Experiment):
    """Draws trees, maps and a network of the texts from their style alone. Labels only colour the pictures."""

    name: ClassVar[str] = "cluster"
    question: ClassVar[str] = "How do these texts group?"

    colour_by: str = Field(
        "",
        max_length=200,
        title="Colour by",
        description="A field such as genre or year, in place of the author.",
        json_schema_extra={"choices": "fields"},
    )
    pictures: tuple[Picture, ...] = Field(
        get_args(Picture), min_length=1, title="Pictures", description="Which to draw."
    )
    mfw: MostFrequent = 500
    distance: Distance = "cosine-delta"
    linkage: trees.Linkage = Field(
        "ward",
        title="Linkage",
        description="How trees join groups: ward is stylo's default (ward.D), and nj is neighbour joining.",
    )
    consensus_mfw: WordCounts = Field(
        (),
        title="Word counts for the consensus",
        description="For the consensus tree and network, as in 100-1000:100. If empty, ten steps up to the word count.",
    )
    consensus_culling: CullingLevels = Field(
        (), title="Culling levels for the consensus", description="Each is tried with every word count."
    )
    strength: float = Field(
        0.5,
        ge=0.5,
        le=1,
        title="Consensus strength",
        description="Keep groups found in more than this share of trees.",
    )
    neighbours: int = Field(
        3,
        ge=1,
        le=10,
        title="Neighbours",
        description="How many of its nearest the network ties each text to.",
    )
    pca_matrix: PcaMatrix = "correlation"

    def check(self, study: Study) -> None:
        require_field(study.documents, self.colour_by)
        if (len(self.consensus_mfw) or STEPS) * (len(self.consensus_culling) or 1) > MOST_SETTINGS:
            raise Refusal(
                f"A consensus takes at most {MOST_SETTINGS} settings: list fewer word counts or levels."
            )
        if self.sampling == "none" and not self.block:
            _require_drawable(len(study.documents))

    def report(self, study: Study) -> Report:
        study.progress(0, "Measuring the distances")
        samples = self.cut(study.documents)
        _require_drawable(len(samples))
        key = self._key(samples)
        distances = Delta.like(self).estimator().among(samples)
        tree = trees.grow(distances, self.linkage)
        data = self._data(samples, key, distances, tree)
        sections = [self._trees_and_network(study, samples, key, distances, tree, data)]
        study.progress(0.7, "Drawing the maps")
        sections += [Section(title="Maps", blocks=self._maps(samples, key, distances, data))]
        if "heatmap" in self.pictures:
            sections.append(
                Section(title="Distances", blocks=[grid.heat_map(key.names, distances, tree.order)])
            )
        nearest = _nearest_of_another_work(samples, distances)
        sections += [
            Section(
                title="Each text's nearest neighbour", blocks=[_table(key, distances, nearest)], folded=True
            ),
            Section(title="For other programs", blocks=[_files(data)]),
        ]
        return Report(
            answer=[_agreement(samples, key, distances), self._basis(data)],
            sections=[section for section in sections if section.blocks],
            data=data,
            holds="figures",
            data_holds=dict.fromkeys(("terms", "frequencies", "pca"), "words"),
        )

    def _key(self, samples: Samples) -> Key:
        groups = [value_of(sample.document, self.colour_by) for sample in samples]
        by_author = self.colour_by.casefold() in ("", "author")
        title = "Author" if by_author else self.colour_by[:1].upper() + self.colour_by[1:]
        return Key(samples, groups, title=title, apart=QUESTIONED if by_author else UNSTATED)

    def _data(self, samples: Samples, key: Key, distances: Floats, tree: trees.Tree) -> dict[str, Any]:
        vectoriser = self.vectoriser().fit(samples)
        data = {
            "texts": key.names,
            "groups": key.groups,
            "terms": vectoriser.names_,
            "distances": distances.round(8).tolist(),
            "tree": tree.newick(key.names),
        }
        if len(samples) * len(vectoriser.names_) <= MOST_FREQUENCIES:
            data["frequencies"] = (100 * vectoriser.transform(samples)).round(10).tolist()
        return data

    def _basis(self, data: dict[str, Any]) -> str:
        terms = "all terms" if self.distance == "labbe" else counted(len(data["terms"]), "term")
        return (
            f"Nearness is {TITLES[self.distance]} over {terms}. Texts also group by genre, period and topic, so "
            "a picture suggests an author but does not test one."
        )

    def _trees_and_network(
        self,
        study: Study,
        samples: Samples,
        key: Key,
        distances: Floats,
        tree: trees.Tree,
        data: dict[str, Any],
    ) -> Section:
        blocks: list[Block] = []
        if "dendrogram" in self.pictures:
            note = f"By {LINKAGES.get(self.linkage, self.linkage)} linkage. Alike texts share short branches."
            blocks.append(tree_charts.dendrogram(tree, key, rooted=self.linkage != "nj", note=note))
        if {"consensus", "network"}.isdisjoint(self.pictures):
            return Section(title="Trees", blocks=blocks)
        settings = self._settings(len(data["terms"]))
        forest, weights = [], np.zeros_like(distances)
        for number, (mfw, culling) in enumerate(settings):
            study.progress(
                0.1 + 0.5 * number / len(settings), f"Growing tree {number + 1} of {len(settings)}"
            )
            own = Delta.like(self, mfw=mfw, culling=culling).estimator().among(samples)
            weights += networks.ties(own, self.neighbours)
            if "consensus" in self.pictures:
                forest.append(trees.grow(own, self.linkage))
        if forest:
            agreed = trees.consensus(forest, self.strength)
            data["consensus"] = agreed.newick(key.names)
            blocks.append(tree_charts.consensus_tree(agreed, key, note=self._consensus_note(settings)))
        if "network" in self.pictures:
            blocks.append(self._network(key, weights, distances, data))
        return Section(title="Trees and network" if "network" in self.pictures else "Trees", blocks=blocks)

    def _settings(self, terms: int) -> list[tuple[int, int]]:
        """Counts beyond the terms that there are would repeat one tree, and feign support for it."""
        if self.distance == "labbe" or "words" not in self.features:
            return [(self.mfw, self.culling)]
        most = terms if terms < self.mfw else math.inf
        counts = [int(min(count, most)) for count in self.consensus_mfw] or [
            -(-min(self.mfw, terms) * step // STEPS) for step in range(1, STEPS + 1)
        ]
        return sorted(
            {(mfw, culling) for mfw in counts for culling in self.consensus_culling or [self.culling]}
        )

    def _consensus_note(self, settings: list[tuple[int, int]]) -> str:
        if len(settings) == 1:
            return "These options give only one tree, so this shows nothing about how stable its groups are."
        return (
            f"The groups found in {'all' if self.strength == 1 else f'more than {self.strength:.0%}'} of "
            f"{len(settings)} trees, from {settings[0][0]:,} to {settings[-1][0]:,} terms. The number on a branch is "
            "the percentage of the trees that have its group, which shows stability and is no probability."
        )

    def _network(self, key: Key, weights: Floats, distances: Floats, data: dict[str, Any]) -> Chart:
        points = networks.lay_out(weights, text_map.classical_scaling(distances), seed=self.seed)
        edges = [
            (one, other, int(weights[one, other])) for one, other in np.argwhere(np.triu(weights)).tolist()
        ]
        data["network"] = {"edges": edges, "positions": points.round(3).tolist()}
        strongest = sorted(edges, key=lambda edge: -edge[2])[: max(4 * len(points), 1000)]
        spec = plane.spec(
            [key.datum(row) for row in range(len(points))],
            points,
            marks=key.marks(),
            axes=None,
            lines=[(one, other, round(weight / strongest[0][2], 2)) for one, other, weight in strongest],
        )
        note = f"Each text is tied to its {self.neighbours} nearest at every word count; a thick line held most often."
        if len(strongest) < len(edges):
            note += " The weakest ties are only in network.gexf."
        return Chart(title="Neighbour network", spec=spec, note=note, holds="figures")

    def _maps(self, samples: Samples, key: Key, distances: Floats, data: dict[str, Any]) -> list[Block]:
        blocks: list[Block] = []
        if "pca" in self.pictures:
            pca = Pca.like(self).estimator().fit(samples, samples.authors)
            points = pca.project(samples, 2)
            data["pca"] = {
                "points": points.round(6).tolist(),
                "variance": pca.shares_[:10].tolist(),
                "loadings": pca.loadings(),
            }
            title = "The first two principal components"
            note = f"The axes come from the {self.pca_matrix} matrix."
            blocks.append(
                text_map.chart(key, points, distances, title=title, axes=pca.axis_titles(), note=note)
            )
            blocks.append(pca.loadings_chart())
        if "mds" in self.pictures:
            blocks.append(text_map.of_distances(key, distances))
        if "tsne" in self.pictures:
            note = "It keeps near texts near; the gaps between groups, and their sizes, mean nothing."
            points = _tsne(distances, self.seed)
            blocks.append(text_map.chart(key, points, distances, title="t-SNE", axes=None, note=note))
        return blocks


def _require_drawable(samples: int) -> None:
    if not FEWEST <= samples <= MOST:
        remedy = (
            "add texts, or cut them into samples" if samples < FEWEST else "choose fewer, or longer samples"
        )
        raise Refusal(f"Grouping takes {FEWEST} to {MOST:,} texts or samples, not {samples:,}: {remedy}.")


def _tsne(distances: Floats, seed: int) -> Floats:
    from sklearn.manifold import TSNE

    start = text_map.classical_scaling(distances)
    start *= 1e-4 / max(start.std(), 1e-12)
    perplexity = float(np.clip((len(distances) - 1) / 3, 1, 30))
    model = TSNE(metric="precomputed", init=start, perplexity=perplexity, max_iter=500, random_state=seed)
    return model.fit_transform(distances)


def _nearest_of_another_work(samples: Samples, distances: Floats) -> list[int]:
    """Parts of one work share names and topic, so their nearness shows nothing, unless there is only one."""
    units = samples.works if samples.works.any() else np.arange(len(samples))
    return np.where(units[:, None] == units, np.inf, distances).argmin(axis=1).tolist()


def _agreement(samples: Samples, key: Key, distances: Floats) -> str:
    works = Counter(group for group, _ in set(zip(key.groups, samples.works.tolist(), strict=True)))
    things = "text" if all(sample.is_whole for sample in samples) else "sample"
    named = [group for group in works if group != key.apart]
    rows = [row for row, group in enumerate(key.groups) if group != key.apart and works[group] > 1]
    if not rows or len(named) < 2:
        return f"The pictures show how {counted(len(samples), things)} group by style."
    # A neighbour without a label is neither a hit nor a miss.
    nearest = _nearest_of_another_work(
        samples, np.where(np.array(key.groups) == key.apart, np.inf, distances)
    )
    alike = sum(key.groups[nearest[row]] == key.groups[row] for row in rows)
    labelled = "labelled " if key.apart in works else ""
    return (
        f"For {alike:,} of {counted(len(rows), things)}, the nearest {labelled}{things} from another work has the same "
        f"{key.title.lower()}."
    )


def _table(key: Key, distances: Floats, nearest: list[int]) -> Table:
    links = [
        Link.to(sample).model_copy(update={"text": name})
        for sample, name in zip(key.samples, key.names, strict=True)
    ]
    rows: list[list[Cell]] = [
        [links[row], key.groups[row], links[other], key.groups[other], float(distances[row, other])]
        for row, other in enumerate(nearest)
    ]
    columns = ["Text", key.title, "Nearest", f"Its {key.title.lower()}", "Distance"]
    return Table(title="The nearest text from another work", columns=columns, rows=rows, holds="figures")


def _files(data: dict[str, Any]) -> Files:
    offered: dict[FileName, str] = {
        "distances.csv": "Every text's distance to every other.",
        "table_with_frequencies.txt": "The frequencies in per cent, as stylo reads them.",
        "wordlist.txt": "The terms used, as stylo reads them.",
        "network.gexf": "The network, for Gephi.",
        "tree.nwk": "The trees, in Newick format.",
    }
    return Files(
        title="The figures behind the pictures",
        files={name: text for name, text in offered.items() if FILE_SOURCES[name] in data},
    )
