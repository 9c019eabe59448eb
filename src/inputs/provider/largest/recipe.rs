//! Recipes: short descriptions of inputs, which do not depend on the size of those inputs.
//!
//! A recipe gives a shape, such as "sorted", to each *part* of an input: each parameter, each list,
//! and each field of a list of records. It also gives a level to each *size*, which is a length or
//! a count. This file lists the standard recipes of a problem, and makes new recipes by changing
//! others at random.

use fastrand::Rng;

use super::sizes::SizeLevel;
use crate::inputs::random::{choose, input_seed, one_in};
use crate::inputs::shape::{InputParts, InputShape, Motif, PartKind, SpecialNumber};

/// With more parameters than this, there are too many mixes of minimums and maximums to try all.
const MAX_PARAMETERS_IN_MIXES: usize = 4;
/// A change of a [`InputShape::Magnitude`] moves it by up to this many percent.
const MAX_MAGNITUDE_CHANGE: u8 = 15;

#[derive(Debug, Clone, PartialEq)]
pub struct Recipe {
    /// The shape of what is in no part: the edges of a graph, the links of a tree, and the order of
    /// a class's method calls.
    pub structure: InputShape,
    /// The shape of each part.
    pub shapes: Vec<InputShape>,
    /// The level of each size.
    pub sizes: Vec<SizeLevel>,
    /// The seed of everything that the recipe leaves to chance.
    pub seed: u64,
}

/// The recipes that suit one problem.
pub struct RecipeBook {
    /// The kind of each part.
    kinds: Vec<PartKind>,
    size_count: usize,
    /// The first of these is `Random`.
    basic_shapes: Vec<InputShape>,
    structured_shapes: Vec<InputShape>,
    /// Whether a smaller input of a recipe can be made, and is like the largest one.
    pub can_scale: bool,
}

impl RecipeBook {
    /// Returns the recipes for the built-in generator.
    pub fn new(parts: &InputParts, size_count: usize) -> Self {
        Self {
            kinds: (0..parts.len()).map(|part| parts.kind(part)).collect(),
            size_count,
            basic_shapes: parts.basic_shapes(),
            structured_shapes: parts.structured_shapes(),
            can_scale: size_count > 0,
        }
    }

    /// Returns the recipes for a problem's own generator, whose lists may be rearranged.
    pub fn for_rearranging(parts: &InputParts) -> Self {
        let mut book = Self::new(parts, 0);
        book.basic_shapes
            .retain(|&shape| shape == InputShape::Random || shape.is_arrangement());
        book.structured_shapes
            .retain(|shape| shape.is_arrangement());
        book.can_scale = parts.has_lists();
        book
    }

    /// Returns the recipes for a problem's own generator whose inputs must stay as they are. They
    /// differ only in their seeds.
    pub fn of_seeds() -> Self {
        Self {
            kinds: Vec::new(),
            size_count: 0,
            basic_shapes: vec![InputShape::Random],
            structured_shapes: Vec::new(),
            can_scale: false,
        }
    }

    /// Returns one recipe for each basic shape. The first one is random.
    pub fn basic_recipes(&self, seed: u64) -> Vec<Recipe> {
        let shapes = self.basic_shapes.iter();
        shapes.map(|&shape| self.uniform(shape, seed)).collect()
    }

    /// Returns the standard recipes that are not basic. The kinds of recipe take turns, so that a
    /// search that runs out of time has had some of each kind.
    pub fn further_recipes(&self, seed: u64) -> Vec<Recipe> {
        let structured = self.structured_shapes.iter();
        let groups = [
            structured.map(|&shape| self.uniform(shape, seed)).collect(),
            self.parameter_mixes(seed),
            self.parameter_sweeps(seed),
            self.size_mixes(seed),
            self.single_shaped_lists(seed),
        ];
        let longest = groups.iter().map(Vec::len).max().unwrap_or(0);
        let turn = |index| groups.iter().filter_map(move |group| group.get(index));
        (0..longest).flat_map(turn).cloned().collect()
    }

    /// Returns the recipe in which everything has one shape, and every size is full.
    fn uniform(&self, shape: InputShape, seed: u64) -> Recipe {
        Recipe {
            structure: shape,
            shapes: vec![shape; self.kinds.len()],
            sizes: vec![SizeLevel::Full; self.size_count],
            seed,
        }
    }

    fn parameters(&self) -> Vec<usize> {
        let mut parts: Vec<usize> = (0..self.kinds.len()).collect();
        parts.retain(|&part| self.kinds[part] == PartKind::Parameter);
        parts
    }

    /// Returns the recipe in which all lists have one shape, and all parameters are at their
    /// maximum.
    fn with_max_parameters(&self, list_shape: InputShape, seed: u64) -> Recipe {
        let mut recipe = self.uniform(list_shape, seed);
        for part in self.parameters() {
            recipe.shapes[part] = InputShape::AllMax;
        }
        recipe
    }

    /// Returns the recipes in which each parameter is at its minimum or its maximum.
    fn parameter_mixes(&self, seed: u64) -> Vec<Recipe> {
        use InputShape::{AllMax, AllMin, Random};
        let parameters = self.parameters();
        if parameters.is_empty() {
            return Vec::new();
        }
        let mut recipes = Vec::new();
        let mixed = &parameters[..parameters.len().min(MAX_PARAMETERS_IN_MIXES)];
        // Each bit of `mix` says whether one parameter is at its minimum.
        for mix in 0..1_usize << mixed.len() {
            for list_shape in [Random, AllMin, AllMax] {
                let mut recipe = self.with_max_parameters(list_shape, seed);
                for (bit, &part) in mixed.iter().enumerate() {
                    if (mix >> bit) & 1 == 1 {
                        recipe.shapes[part] = AllMin;
                    }
                }
                recipes.push(recipe);
            }
        }
        recipes
    }

    /// Returns the recipes in which one parameter is between its minimum and its maximum.
    fn parameter_sweeps(&self, seed: u64) -> Vec<Recipe> {
        let parameters = self.parameters();
        let mut shapes = vec![InputShape::Magnitude(50), InputShape::Small];
        // If the input is only a few numbers, the time often jumps from one value to the next. So
        // many values are tried, from the largest.
        if parameters.len() == self.kinds.len() && self.size_count == 0 {
            shapes.extend((40..100).rev().step_by(2).map(InputShape::Magnitude));
        }
        let mut recipes = Vec::new();
        for shape in shapes {
            for &part in &parameters {
                let mut recipe = self.with_max_parameters(InputShape::Random, seed);
                recipe.shapes[part] = shape;
                recipes.push(recipe);
            }
        }
        recipes
    }

    /// Returns the recipes in which one size is larger or smaller than the others.
    fn size_mixes(&self, seed: u64) -> Vec<Recipe> {
        use SizeLevel::{First, Half, Power};
        // If there is only one size and no parameter, a smaller size only makes less work.
        if self.size_count + self.parameters().len() < 2 {
            return Vec::new();
        }
        let levels_and_shapes = [
            (First, InputShape::Random),
            (Power(50), InputShape::Random),
            // This is the worst case of a plain string search: `aaab` nearly matches everywhere in
            // `aaaaaaab`.
            (Half, InputShape::Motif(Motif::ODD_LAST_ITEM)),
            (Power(25), InputShape::Random),
            (Power(0), InputShape::Random),
        ];
        let mut recipes = Vec::new();
        for (level, shape) in levels_and_shapes {
            for size in 0..self.size_count {
                let mut recipe = self.uniform(shape, seed);
                recipe.sizes[size] = level;
                recipes.push(recipe);
            }
        }
        recipes
    }

    /// Returns the recipes in which one list has a shape and the others are random. That list may
    /// hold the kind of each query. The queries are then all of one kind, or are grouped by kind.
    fn single_shaped_lists(&self, seed: u64) -> Vec<Recipe> {
        use InputShape::{AllMax, AllMin, Random, Reversed, Sorted};
        let mut lists: Vec<usize> = (0..self.kinds.len()).collect();
        lists.retain(|&part| self.kinds[part] != PartKind::Parameter);
        if lists.len() < 2 {
            return Vec::new();
        }
        let mut recipes = Vec::new();
        for shape in [AllMax, AllMin, Sorted, Reversed] {
            for &part in &lists {
                let mut recipe = self.uniform(Random, seed);
                recipe.shapes[part] = shape;
                recipes.push(recipe);
            }
        }
        recipes
    }

    /// Returns a recipe in which each part has a shape of its own, chosen at random.
    pub fn random_recipe(&self, rng: &mut Rng) -> Recipe {
        let mut recipe = self.uniform(self.standard_shape(rng), input_seed(rng));
        for part in 0..self.kinds.len() {
            self.give_new_shape(&mut recipe, part, rng);
        }
        for level in &mut recipe.sizes {
            if one_in(rng, 2 * self.size_count) {
                *level = SizeLevel::random(rng);
            }
        }
        recipe
    }

    /// Returns `recipe` with a few changes. Some may copy from `donor`, which is another recipe.
    pub fn mutated(&self, recipe: &Recipe, donor: &Recipe, rng: &mut Rng) -> Recipe {
        let mut mutated = recipe.clone();
        while mutated == *recipe || one_in(rng, 3) {
            self.change_one_thing(&mut mutated, donor, rng);
        }
        mutated
    }

    fn change_one_thing(&self, recipe: &mut Recipe, donor: &Recipe, rng: &mut Rng) {
        let part = rng.choice(0..self.kinds.len());
        let size = rng.choice(0..self.size_count);
        match (rng.usize(..10), part, size) {
            (0, _, _) => recipe.structure = self.standard_shape(rng),
            (1, _, Some(size)) => recipe.sizes[size] = SizeLevel::random(rng),
            (2, Some(part), _) => {
                recipe.shapes[part] = donor.shapes[part];
                if rng.bool() {
                    recipe.sizes.clone_from(&donor.sizes);
                }
            }
            (3..=8, Some(part), _) => match &mut recipe.shapes[part] {
                InputShape::Motif(motif) if rng.bool() => motif.mutate(rng),
                InputShape::Magnitude(percent) if rng.bool() => {
                    let min = percent.saturating_sub(MAX_MAGNITUDE_CHANGE);
                    *percent = rng.u8(min..=(*percent + MAX_MAGNITUDE_CHANGE).min(100));
                }
                _ => self.give_new_shape(recipe, part, rng),
            },
            _ => recipe.seed = input_seed(rng),
        }
    }

    fn give_new_shape(&self, recipe: &mut Recipe, part: usize, rng: &mut Rng) {
        let kind = self.kinds[part];
        let shape = match rng.usize(..8) {
            _ if kind == PartKind::Parameter => parameter_shape(rng),
            0 => InputShape::Magnitude(rng.u8(10..100)),
            1 | 2 => choose(rng, &self.basic_shapes),
            3 | 4 => self.standard_shape(rng),
            _ => InputShape::Motif(Motif::random(rng)),
        };
        recipe.shapes[part] = shape;
        // These shapes mean something only if both ends of the ranges or the edges have them.
        if let InputShape::Spanning | InputShape::Nested | InputShape::Graph(_) = shape {
            match kind {
                PartKind::PairStart => recipe.shapes[part + 1] = shape,
                PartKind::PairEnd => recipe.shapes[part - 1] = shape,
                _ => {}
            }
        }
    }

    fn standard_shape(&self, rng: &mut Rng) -> InputShape {
        let shapes = [&self.basic_shapes[..], &self.structured_shapes].concat();
        choose(rng, &shapes)
    }
}

fn parameter_shape(rng: &mut Rng) -> InputShape {
    use InputShape::{AllMax, AllMin, Magnitude, Random, Small, Special};
    let magnitude = Magnitude(rng.u8(10..=100));
    let special = Special(choose(rng, &SpecialNumber::ALL));
    let shapes = [
        AllMax, AllMax, AllMin, Small, Random, magnitude, magnitude, special,
    ];
    choose(rng, &shapes)
}
