//! Typed positions in the tables of [`Constraints`](super::Constraints).
//!
//! There are tables of roots (top-level values such as `a`), places (paths such as `a[i]`), variables (the parts of
//! an input that have bounds) and rules. Their entries refer to each other by position. Each kind of position has a
//! type of its own, so the compiler rejects a lookup in the wrong table. At run time each is a plain `usize`.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// A position in one kind of [`IdVec`].
pub trait Id: Copy {
    fn from_index(index: usize) -> Self;
    fn to_index(self) -> usize;
}

macro_rules! define_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(usize);

        impl $name {
            pub const fn new(index: usize) -> Self {
                Self(index)
            }

            pub const fn index(self) -> usize {
                self.0
            }
        }

        impl Id for $name {
            fn from_index(index: usize) -> Self {
                Self::new(index)
            }

            fn to_index(self) -> usize {
                self.index()
            }
        }
    };
}

define_id! {
    /// Identifies a [`Root`](super::Root). The root's value has the same position in an input.
    RootId
}
define_id! {
    /// Identifies an [`InputPlace`](super::InputPlace).
    PlaceId
}
define_id! {
    /// Identifies a [`Variable`](super::Variable).
    VariableId
}
define_id! {
    /// Identifies a [`Rule`](super::Rule). A rule that was added later has a greater id.
    RuleId
}
define_id! {
    /// Identifies one of the letters that a rule loops with, such as the `j` in `a[i] != b[j]`. Such a
    /// letter is called an index of the rule.
    IndexId
}

/// A `Vec` that can be indexed only by ids of the type `I`.
#[derive(Debug, PartialEq)]
pub struct IdVec<I, T> {
    items: Vec<T>,
    id_type: PhantomData<I>,
}

impl<I: Id, T> IdVec<I, T> {
    pub const fn new() -> Self {
        Self {
            items: Vec::new(),
            id_type: PhantomData,
        }
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Returns the id that the next pushed item will get.
    pub fn next_id(&self) -> I {
        I::from_index(self.items.len())
    }

    /// Appends an item and returns its id.
    pub fn push(&mut self, item: T) -> I {
        let id = self.next_id();
        self.items.push(item);
        id
    }

    pub fn get(&self, id: I) -> Option<&T> {
        self.items.get(id.to_index())
    }

    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        self.items.iter()
    }

    pub fn iter_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.items.iter_mut()
    }

    /// Returns the ids of all items, in order.
    pub fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.items.len()).map(I::from_index)
    }

    /// Returns each item with its id, in order.
    pub fn iter_with_ids(&self) -> impl Iterator<Item = (I, &T)> {
        self.ids().zip(&self.items)
    }

    /// Returns the id of the first item that matches.
    pub fn find_id(&self, matches: impl FnMut(&T) -> bool) -> Option<I> {
        self.items.iter().position(matches).map(I::from_index)
    }
}

impl<I: Id, T: Clone> Clone for IdVec<I, T> {
    fn clone(&self) -> Self {
        Self::from(self.items.clone())
    }

    /// Reuses the allocation, which a derived `Clone` does not. The generator calls this for every input.
    fn clone_from(&mut self, source: &Self) {
        self.items.clone_from(&source.items);
    }
}

impl<I: Id, T> Index<I> for IdVec<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.items[id.to_index()]
    }
}

impl<I: Id, T> IndexMut<I> for IdVec<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items[id.to_index()]
    }
}

impl<I, T> From<Vec<T>> for IdVec<I, T> {
    fn from(items: Vec<T>) -> Self {
        Self {
            items,
            id_type: PhantomData,
        }
    }
}

impl<I, T> FromIterator<T> for IdVec<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Self::from(Vec::from_iter(items))
    }
}

impl<'a, I, T> IntoIterator for &'a IdVec<I, T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.iter()
    }
}
